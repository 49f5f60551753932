/** What the signal views share. */
import { computed, signal } from "@preact/signals";
import { scene, state } from "../api/connection";
import type { Connection } from "../api/protocol";
import { fixed } from "../ui/format";

export const showsSignals = signal(false);
export const matching = signal("");
export const signals = computed(() => state.value?.signals ?? null);

/** These take a channel of any new name. */
export const OPEN_ENDED = ["recorder", "switch box"];

/** Where there is one robot, or one board, its name is left out. */
export function shortName(name: string): string {
  const [only, other] = scene.value?.robots ?? [];
  const boards = state.peek()?.boards ?? [];
  const prefixes = [other ? null : only?.name, boards.length === 1 ? `board ${boards[0]?.number}` : null];
  const prefix = prefixes.find((each) => each && name.startsWith(`${each}/`));
  return prefix ? name.slice(prefix.length + 1) : name;
}

export const endsOf = ({ output, input }: Connection) => ({ output: output.join("."), input: input.join(".") });

export function inFigures(value: Connection["value"]): string {
  if (Array.isArray(value)) return value.map(inFigures).join(", ");
  return typeof value === "number" ? fixed(value, Math.abs(value) < 10 ? 2 : 1) : String(value ?? "silent");
}
