/** Which ports are taken. */
import { asList, asSettings, asText, isSettings, isYes, type Keys, type Settings, type Value } from "./content";
import { type Draft, preview } from "./draft";
import { members, nameOf } from "./items";

export const isPortKey = (key: unknown) => /(^|_)port(_[ab])?$/.test(String(key));
const numbered = (family: string, count: number) => Array.from({ length: count }, (_, number) => `${family}${number}`);
const FAMILIES = { D: numbered("D", 24), V: numbered("V", 32), ADC: numbered("ADC", 8) };

/** The ports that a schema's title allows, as in "D0 to D23 or V0 to V9999". */
export const portsIn = (title: string) =>
  Object.entries(FAMILIES).flatMap(([family, ports]) => (title.includes(`${family}0 `) ? ports : []));
export const usualPort = (port: unknown) => asText(port).toUpperCase().replace(/\s/g, "");

interface Wire {
  keys: Keys;
  board: number;
  port: string;
}

export function wiresIn(value: Value | undefined, keys: Keys = []): Wire[] {
  if (!isSettings(value)) return asList(value).flatMap((item, index) => wiresIn(item, [...keys, index]));
  return Object.entries(value).flatMap(([key, inner]) =>
    isPortKey(key) && typeof inner === "string"
      ? [{ keys: [...keys, key], board: Number(value.board ?? 0), port: usualPort(inner) }]
      : wiresIn(inner, [...keys, key]),
  );
}

/** The name of what is on each port of a board. */
export function portUsers(design: Draft, board: number): Map<string, string[]> {
  const users = new Map<string, string[]>();
  for (const { name, port } of preview.value?.wires.filter((wire) => wire.board === board) ?? []) {
    users.set(port, [...(users.get(port) ?? []), name]);
  }
  for (const { item } of members(design).filter(({ list }) => list !== "assemblies")) {
    for (const { port } of wiresIn(item).filter((wire) => wire.board === board)) {
      users.set(port, [...(users.get(port) ?? []), nameOf(item)]);
    }
  }
  return users;
}

/** Hands out free ports, each once. With none left, it is the first of the choices. */
export function portDealer(design: Draft): (choices: string[], board?: number) => string {
  const dealt = new Set<string>();
  return (choices, board = 0) => {
    const users = portUsers(design, board);
    const port = choices.find((each) => !users.has(each) && !dealt.has(`${board} ${each}`)) ?? choices[0] ?? "";
    dealt.add(`${board} ${port}`);
    return port;
  };
}

/** The copy of an assembly's use, moved along the ports to where all that it needs are free. */
export function rewiredUse(design: Draft, use: Settings, original: string, mirror: boolean): Settings {
  const wires = preview.value?.wires.filter((wire) => wire.assembly === original) ?? [];
  const isFree = (shift: number) =>
    wires.every(({ board, port }) => !portUsers(design, board).has(shifted(port, shift)));
  const shift = numbered("", 24).map(Number).find(isFree) ?? 0;
  const ports = Object.entries(asSettings(use.ports)).map(([from, to]) => [from, shifted(usualPort(to), shift)]);
  return {
    ...use,
    ...(shift ? { port_offset: `${Number(use.port_offset ?? 0) + shift}` } : {}),
    ...(ports.length ? { ports: Object.fromEntries(ports) } : {}),
    ...(mirror && wires.some((wire) => wire.continuous_servo) ? { invert_motors: `${!isYes(use.invert_motors)}` } : {}),
  };
}

const shifted = (port: string, shift: number) => port.replace(/\d+/, (number) => `${Number(number) + shift}`);
