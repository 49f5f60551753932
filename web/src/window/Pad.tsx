/** Driving by hand: the pad, and the arrow keys. */
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { call, hold, state } from "../api/connection";
import type { Vector } from "../stage/solids";
import { complain, tell } from "../ui/toasts";
import { chosen } from "./choices";

const STILL: Vector = [0, 0, 0];
const KEY_SHARE = 0.7;
const DEAD_ZONE = 0.12;
const TIP = "Drag to drive, or use the arrow keys; with Shift they go sideways if the robot can. Letting go stops it.";

export function Pad() {
  /** Forward, left and round, as shares of the top speeds. */
  const shares = useSignal(STILL);
  const robot = chosen.value?.name;
  const [forward = 0, sideways = 0, turn = 0] =
    chosen.value?.model.top_speeds.map((top, way) => top * (shares.value[way] ?? 0)) ?? [];
  const isDriving = Boolean(forward || sideways || turn);

  useEffect(
    () => (isDriving ? hold("cmd_vel", { robot, forward, sideways, turn }, complain) : undefined),
    [robot, forward, sideways, turn],
  );
  useEffect(() => (isDriving ? () => void call("cmd_vel", { robot }).catch(() => {}) : undefined), [robot, isDriving]);
  useEffect(() => {
    if (isDriving && state.peek()?.paused) tell("Time is paused, so the robot stands still.");
  }, [isDriving]);
  useEffect(() => followKeys((wanted) => (shares.value = wanted)), []);
  if (!chosen.value?.model.top_speeds.some(Boolean)) return null;

  const drag = (event: PointerEvent) => {
    const pad = event.currentTarget as HTMLElement;
    if (event.type === "pointerdown" && event.button === 0) pad.setPointerCapture(event.pointerId);
    if (!pad.hasPointerCapture(event.pointerId)) return;
    const box = pad.getBoundingClientRect();
    const share = (offset: number) => {
      const pushed = Math.max(-1, Math.min(1, offset / (0.35 * box.width)));
      return Math.abs(pushed) < DEAD_ZONE ? 0 : Math.round(20 * pushed) / 20;
    };
    const left = share(box.left + box.width / 2 - event.clientX);
    shares.value = [
      share(box.top + box.height / 2 - event.clientY),
      event.shiftKey ? left : 0,
      event.shiftKey ? 0 : left,
    ];
  };
  const [ahead, aside, round] = shares.value;
  const travel = 30 / Math.max(1, Math.hypot(ahead, aside + round));
  return (
    <div
      class="pad"
      role="application"
      aria-label="Drive"
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys work it
      tabIndex={0}
      data-tip={TIP}
      onPointerDown={drag}
      onPointerMove={drag}
      onLostPointerCapture={() => (shares.value = STILL)}
    >
      <svg viewBox="-50 -50 100 100" aria-hidden="true">
        {[0, 90, 180, 270].map((angle) => (
          <path key={angle} d="M-6-35l6-6 6 6" transform={`rotate(${angle})`} />
        ))}
        <circle class={isDriving ? "driving" : ""} r="16" cx={-travel * (aside + round)} cy={-travel * ahead} />
      </svg>
    </div>
  );
}

function followKeys(drive: (shares: Vector) => void): () => void {
  const down = new Set<string>();
  const update = (isSideways: boolean) => {
    const share = (more: string, less: string) => KEY_SHARE * (Number(down.has(more)) - Number(down.has(less)));
    const left = share("ArrowLeft", "ArrowRight");
    drive([share("ArrowUp", "ArrowDown"), isSideways ? left : 0, isSideways ? 0 : left]);
  };
  const pressed = (event: KeyboardEvent) => {
    const isTaken =
      (event.target as Element).closest("input, select, dialog, .menu, .log") ||
      event.altKey ||
      event.ctrlKey ||
      event.metaKey;
    if (isTaken || !(event.key.startsWith("Arrow") || (down.size && event.key === "Shift"))) return;
    event.preventDefault();
    if (event.key !== "Shift") down.add(event.key);
    update(event.shiftKey);
  };
  const released = (event: KeyboardEvent) => {
    if (down.delete(event.key) || down.size) update(event.shiftKey);
  };
  const letGo = () => {
    down.clear();
    update(false);
  };
  const listening = new AbortController();
  const options = { signal: listening.signal };
  addEventListener("keydown", pressed, options);
  addEventListener("keyup", released, options);
  addEventListener("blur", letGo, options);
  // A list or a slider that was worked with the mouse gives the arrow keys back.
  let usesPointer = false;
  for (const type of ["pointerdown", "keydown"])
    addEventListener(type, () => (usesPointer = type === "pointerdown"), options);
  addEventListener("change", (event) => usesPointer && (event.target as HTMLElement).blur(), options);
  document.addEventListener("visibilitychange", letGo, options);
  return () => listening.abort();
}
