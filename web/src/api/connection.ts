/** The WebSocket: the latest frame as signals, and calls. It reconnects by itself. */
import { batch, effect, signal } from "@preact/signals";
import { ApiError, address, unreachable } from "./http";
import type { Answer, LogLine, Scene, State } from "./protocol";

const LOG_LINES = 200;
const BETWEEN_TRIES_MS = 1000;
const BETWEEN_HIDDEN_FRAMES_MS = 500;
const BETWEEN_HOLDS_MS = 150;

export const status = signal<"connecting" | "open" | "lost">("connecting");
export const scene = signal<Scene | null>(null);
export const state = signal<State | null>(null);
export const log = signal<LogLine[]>([]);
/** What the next frame should hold. Until that is known, none is asked for. */
export const wish = signal<{
  robot: string | null;
  beams: boolean;
  panel: boolean;
  cell?: boolean;
  signals?: string | null;
} | null>(null);
/** Wall milliseconds to leave between frames, for a browser that draws slowly. */
export const restBetweenFrames = signal(0);

let socket: WebSocket | undefined;
let nextScene: Scene | null = null;
let lastId = 0;
const waiting = new Map<unknown, { resolve(answer: Answer): void; reject(error: Error): void }>();

function send(message: object): boolean {
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify(message));
  return true;
}

const askForFrame = () => wish.value && send({ type: "next", ...wish.value });
effect(() => void askForFrame());

function receive(message: Scene | State | Answer) {
  if (message.type === "scene") {
    nextScene = message; // It is shown with its state, which follows.
  } else if (message.type === "state") {
    batch(() => {
      scene.value = nextScene;
      state.value = message;
      if (message.log.length) log.value = [...log.value, ...message.log].slice(-LOG_LINES);
    });
    if (document.hidden) setTimeout(askForFrame, BETWEEN_HIDDEN_FRAMES_MS);
    else setTimeout(() => requestAnimationFrame(askForFrame), restBetweenFrames.value);
  } else {
    const caller = waiting.get(message.id);
    waiting.delete(message.id);
    if (message.error) caller?.reject(new ApiError(message.error));
    else caller?.resolve(message);
  }
}

export function connect() {
  socket = new WebSocket(address("api/ws", { page: "1" }).replace(/^http/, "ws"));
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onopen = () => {
    log.value = [];
    status.value = "open";
    askForFrame();
  };
  socket.onclose = () => {
    status.value = "lost";
    for (const caller of waiting.values()) caller.reject(unreachable());
    waiting.clear();
    setTimeout(connect, BETWEEN_TRIES_MS);
  };
}

export function call(name: string, values: object = {}, type: "call" | "hold" = "call"): Promise<Answer> {
  return new Promise((resolve, reject) => {
    lastId += 1;
    if (send({ type, id: lastId, name, arguments: values })) waiting.set(lastId, { resolve, reject });
    else reject(unreachable());
  });
}

/** Repeats a call until the function that it returns is called. The server lets go if the repeats stop coming. */
export function hold(name: string, values: object, onError: (error: Error) => void): () => void {
  const repeat = () =>
    call(name, values, "hold").catch((error) => {
      clearInterval(timer);
      onError(error);
    });
  const timer = setInterval(repeat, BETWEEN_HOLDS_MS);
  repeat();
  return () => clearInterval(timer);
}
