import { useComputed } from "@preact/signals";
import type { Terminal } from "../api/protocol";
import { openPair } from "./Pair";
import { OPEN_ENDED, shortName, signals } from "./signals";

const MOST_EACH_WAY = 40;
const MOVES: Record<string, [number, number]> = {
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
};

type Side = [name: string, kinds: Array<Terminal["kind"]>];

/** All that the matrix depends on. As text it is the same from frame to frame, so nothing is drawn again. */
function outline(): string {
  const { objects = [], connections = [] } = signals.value ?? {};
  const side = (key: "outputs" | "inputs") =>
    objects.flatMap(({ name, [key]: terminals }): Side[] => {
      if (name === "recorder") return [[name, ["number", "boolean", "vector"]]];
      const kinds = OPEN_ENDED.includes(name) ? ["boolean" as const] : terminals.map(({ kind }) => kind);
      return kinds.length ? [[name, [...new Set(kinds)]]] : [];
    });
  return JSON.stringify([side("outputs"), side("inputs"), connections.map((it) => [it.output[0], it.input[0]])]);
}

/** The matrix is one stop for the Tab key, and the arrows move within it. */
function walk(event: KeyboardEvent) {
  const [down, across] = MOVES[event.key] ?? [];
  const cell = (event.target as HTMLElement).closest("td");
  const row = cell?.closest("tr");
  if (down === undefined || across === undefined || !cell || !row) return;
  event.preventDefault();
  event.stopPropagation();
  row.closest("table")?.rows[row.rowIndex + down]?.cells[cell.cellIndex + across]?.querySelector("button")?.focus();
}

export function Matrix() {
  const [givers, takers, pairs]: [Side[], Side[], string[][]] = JSON.parse(useComputed(outline).value);
  const counts = new Map<string, number>();
  for (const pair of pairs) counts.set(pair.join("\n"), (counts.get(pair.join("\n")) ?? 0) + 1);
  const columns = takers.slice(0, MOST_EACH_WAY);
  return (
    <div class="matrix">
      <table aria-label="Signal matrix" onKeyDown={walk}>
        <thead>
          <tr>
            <td class="quiet">
              inputs →<br />
              outputs ↓
            </td>
            {columns.map(([name]) => (
              <th key={name} scope="col">
                <span>{shortName(name)}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {givers.slice(0, MOST_EACH_WAY).map(([from, given], row) => (
            <tr key={from}>
              <th scope="row">{shortName(from)}</th>
              {columns.map(([to, taken], column) => {
                const count = counts.get(`${from}\n${to}`);
                const fits = given.some((kind) => taken.includes(kind));
                const label = `${shortName(from)} to ${shortName(to)}`;
                return (
                  <td key={to}>
                    <button
                      type="button"
                      class={count ? "joined" : fits ? "" : "unfit"}
                      aria-label={label}
                      data-tip={fits ? `Connect ${label}.` : `${label}: no types fit.`}
                      tabIndex={row || column ? -1 : 0}
                      onClick={() => openPair(from, to)}
                    >
                      {count}
                    </button>
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
      {Math.max(givers.length, takers.length) > MOST_EACH_WAY && (
        <p class="quiet">These are the first {MOST_EACH_WAY}. Filter to see others.</p>
      )}
    </div>
  );
}
