/** The things of a design that can be selected, and how they hang together. */
import { computed } from "@preact/signals";
import type { IconName } from "../ui/Icon";
import {
  asList,
  asSettings,
  asText,
  fold,
  isSettings,
  isYes,
  type Keys,
  type Settings,
  startsWith,
  valueAt,
} from "./content";
import { type Draft, draft } from "./draft";

export interface Item {
  keys: Keys;
  label: string;
  icon: IconName;
  depth: number;
}

/** The lists of a robot, each with the key that names what carries its items. */
export const CARRIED_BY = { devices: "part", parts: "parent", assemblies: "parent" } as const;
export type RobotList = keyof typeof CARRIED_BY;
const ROBOT_LISTS = Object.keys(CARRIED_BY) as RobotList[];
const WORLD_LISTS = { robots: "robot", obstacles: "part", pieces: "wheel", actors: "actor" } as const;
/** The keys that have a place in the tree, and so none in the form of the robot or the world. */
export const IN_TREE = [...ROBOT_LISTS, ...Object.keys(WORLD_LISTS), "floor", "start"];

export const nameOf = (item: unknown) => asText(asSettings(item).name).trim();
export const listOf = (design: Draft, ...keys: string[]) => asList(valueAt(design, keys)).map(asSettings);
export const isFixed = (part: Settings) => ["", "fixed"].includes(fold(asSettings(part.joint).type));
export const isWheel = (part: Settings) => isSettings(part.wheel) || isYes(part.wheel);

export interface Member {
  list: RobotList;
  index: number;
  item: Settings;
  depth: number;
}

/** Everything on a robot, each thing straight after what carries it. What has no known carrier is on the base. */
export function members(design: Draft): Member[] {
  const all = ROBOT_LISTS.flatMap((list) =>
    listOf(design, "robot", list).map((item, index) => ({ list, index, item, depth: 0 })),
  );
  const carriers = new Map(all.filter(({ list }) => list !== "devices").map((each) => [nameOf(each.item), each]));
  const carrierOf = ({ list, item }: Member) => {
    const name = asText(item[CARRIED_BY[list]]).trim();
    const inAssembly = () =>
      [...carriers].find(([each, { list }]) => list === "assemblies" && name.startsWith(`${each} `))?.[1];
    return name ? (carriers.get(name) ?? inAssembly()) : undefined;
  };
  const carried = new Map<Member | undefined, Member[]>();
  for (const member of all) carried.set(carrierOf(member), [...(carried.get(carrierOf(member)) ?? []), member]);
  const ordered = new Set<Member>();
  const visit = (member: Member, depth: number) => {
    if (ordered.has(member)) return;
    ordered.add(Object.assign(member, { depth }));
    for (const child of carried.get(member) ?? []) visit(child, depth + 1);
  };
  for (const member of [...(carried.get(undefined) ?? []), ...all]) visit(member, 0); // The second round finds cycles.
  return [...ordered];
}

/** The thing at the keys, and then all that it carries. */
export function branch(design: Draft, [, list, index]: Keys): Member[] {
  const all = members(design);
  const [first, ...later] = all.slice(all.findIndex((each) => each.list === list && each.index === index));
  const end = later.findIndex((each) => each.depth <= (first?.depth ?? 0));
  return first ? [first, ...(end < 0 ? later : later.slice(0, end))] : [];
}

function iconOf({ list, item }: Member): IconName {
  if (list !== "parts") return list === "devices" ? "device" : "template";
  return isWheel(item) ? "wheel" : isFixed(item) ? "part" : "joint";
}

export const items = computed((): Item[] => {
  const design = draft.value;
  const inWorld = Object.entries(WORLD_LISTS).flatMap(([list, icon]) =>
    listOf(design, "world", list).map((item, index) => {
      const label = nameOf(item) || `${asText(item.kind) || list.slice(0, -1)} ${asText(item.id) || index + 1}`;
      return { keys: ["world", list, index], label, icon, depth: 1 };
    }),
  );
  return [
    { keys: ["robot"], label: nameOf(design.robot) || "robot", icon: "robot", depth: 0 },
    ...members(design).map((each) => ({
      keys: ["robot", each.list, each.index],
      label: nameOf(each.item) || "(no name)",
      icon: iconOf(each),
      depth: each.depth + 1,
    })),
    { keys: ["world"], label: "World", icon: "world", depth: 0 },
    { keys: ["world", "floor"], label: "Floor", icon: "floor", depth: 1 },
    { keys: ["world", "start"], label: "Start", icon: "start", depth: 1 },
    ...inWorld,
  ];
});

/** The item whose form has the value at the keys. */
export function itemFor(keys: Keys): Item | undefined {
  return items.value.filter((item) => startsWith(keys, item.keys)).at(-1);
}
