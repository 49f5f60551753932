/** Sends a gamepad's state while anything is connected to it. If the page is lost, the server lets its outputs fall silent. */
import { signal } from "@preact/signals";
import { call, state } from "../api/connection";

const BETWEEN_LOOKS_MS = 33;
const BETWEEN_REPEATS_MS = 150;
const DEAD_ZONE = 0.08;
/** Their places in the browser's standard layout. */
const BUTTONS = {
  a: 0,
  b: 1,
  x: 2,
  y: 3,
  left_bumper: 4,
  right_bumper: 5,
  back: 8,
  start: 9,
  up: 12,
  down: 13,
  left: 14,
  right: 15,
};

export const gamepadName = signal<string | null>(null);

/** Right and up are positive. */
function valuesOf({ axes, buttons }: Gamepad) {
  const stick = (axis: number, way: number) => (Math.abs(axes[axis] ?? 0) > DEAD_ZONE ? way * (axes[axis] ?? 0) : 0);
  return {
    left_x: stick(0, 1),
    left_y: stick(1, -1),
    right_x: stick(2, 1),
    right_y: stick(3, -1),
    left_trigger: buttons[6]?.value ?? 0,
    right_trigger: buttons[7]?.value ?? 0,
    ...Object.fromEntries(Object.entries(BUTTONS).map(([name, place]) => [name, buttons[place]?.pressed ?? false])),
  };
}

export function followGamepad(): () => void {
  let [sent, sentAt] = ["", 0];
  const timer = setInterval(() => {
    const pad = navigator.getGamepads?.().find(Boolean);
    gamepadName.value = pad?.id ?? null;
    if (!pad || !state.peek()?.reads_gamepad || document.hidden) return;
    const values = valuesOf(pad);
    if (JSON.stringify(values) === sent && performance.now() - sentAt < BETWEEN_REPEATS_MS) return;
    [sent, sentAt] = [JSON.stringify(values), performance.now()];
    call("set_gamepad", { values }, "hold").catch(() => {}); // The banner says that the simulator is away.
  }, BETWEEN_LOOKS_MS);
  return () => clearInterval(timer);
}
