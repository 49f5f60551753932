/** What new things start as, so that they can be seen and have no mistake in them. */
import type { Settings, Value } from "./content";
import { draft } from "./draft";
import { formsOf, type Schema, typeOf } from "./schema";
import { isPortKey, portDealer, portsIn } from "./wiring";

const ON_A_ROBOT: Settings = { size: ["60", "60", "40"], diameter: "40", length: "60" };
const IN_A_WORLD: Settings = {
  size: ["400", "400", "400"],
  diameter: "400",
  height: "500",
  waypoints: [
    ["1000", "1600"],
    ["2000", "1600"],
  ],
};

export const starterFor = (key: string, section: unknown): Value | undefined =>
  (section === "world" ? IN_A_WORLD : ON_A_ROBOT)[key];

/** A group's settings: those of `kept` that it has a key for, and a start for any other that it needs. */
export function settingsFor(group: Schema, section: unknown, kept: Settings = {}): Settings {
  const properties = group.properties ?? {};
  const type = typeOf(group);
  const settings: Settings = { ...(kept.name ? { name: kept.name } : {}), ...(type ? { type } : {}) };
  const deal = portDealer(draft.value);
  const portsFor = (key: string) => portsIn(formsOf(properties[key] ?? {})[0]?.title ?? "");
  for (const [key, value] of Object.entries(kept)) {
    const fits = !isPortKey(key) || portsFor(key).some((port) => port[0] === String(value)[0]?.toUpperCase());
    if (key in properties && key !== "type" && fits) settings[key] = value;
  }
  for (const key of group.required ?? []) {
    const start = key in settings ? undefined : isPortKey(key) ? deal(portsFor(key)) : starterFor(key, section);
    if (start !== undefined) settings[key] = start;
  }
  return settings;
}
