import { scene, state } from "../api/connection";
import type { BoardLine } from "../api/protocol";
import { chosen } from "./choices";

/** A line for each board in use, those of the chosen robot first. */
export function Boards() {
  const isChosen = (board: BoardLine) => Number(board.robots.includes(chosen.value?.name ?? ""));
  const boards = (state.value?.boards ?? []).toSorted((one, other) => isChosen(other) - isChosen(one));
  const idle = scene.value?.ros ? "waiting for ROS, a script or this page" : "waiting for a script or this page";
  return (
    <ul class="boards" aria-label="Boards">
      {boards.map(({ number, robots, driver, active }) => (
        <li key={number} class={active ? "active" : ""}>
          <b>Board {number}</b> <span>{robots.join(", ")}</span>{" "}
          {driver ? `${active ? "driven" : "last driven"} by ${driver}` : idle}
        </li>
      ))}
    </ul>
  );
}
