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
      {boards.map(({ number, robots, driver, active, servers, twin, link }) => {
        const driven = driver ? `${active ? "driven" : "last driven"} by ${driver}` : servers.length ? "" : idle;
        const linked = twin && (link === "linked" ? `linked to ${twin}` : `alone, trying ${twin}`);
        const words = link === "missing" ? ["no server or twin provides it"] : [linked, ...servers, driven];
        return (
          <li key={number} class={active ? `${link} active` : link}>
            <b>Board {number}</b> <span>{robots.join(", ")}</span> {words.filter(Boolean).join("; ")}
          </li>
        );
      })}
    </ul>
  );
}
