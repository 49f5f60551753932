/** The Add menu: what it offers, and where each new thing goes. */
import { requestJson } from "../api/http";
import { fixed, inWords } from "../ui/format";
import type { MenuEntry } from "../ui/Menu";
import { complain } from "../ui/toasts";
import { focusOn } from "./actions";
import { asSettings, asText, type Keys, plainNumber, type Settings, withValue } from "./content";
import { frameSelection } from "./DraftShow";
import { change, check, draft, opened, read, selection } from "./draft";
import { freeName, namesBeside } from "./edits";
import { CARRIED_BY, isFixed, isWheel, listOf, nameOf, type RobotList } from "./items";
import { heightOfPart, topOfPart } from "./measures";
import { catalogue, groupsOf, type Schema, schemaAt, typeOf } from "./schema";
import { settingsFor } from "./starters";
import { portDealer, portsIn } from "./wiring";

const ARM_CONTROLLER = "ur_controller";
const ARM_JOINTS = 6;

/** The part that something new goes on: the selected one, or the one that carries what is selected, or the first. */
function carrier(): string {
  const [section, list] = selection.value;
  const selected = asSettings(read(selection.value));
  if (section !== "robot" || !list) return nameOf(listOf(draft.value, "robot", "parts")[0]);
  return list === "devices" || isWheel(selected) ? asText(selected[CARRIED_BY[list as RobotList]]) : nameOf(selected);
}

function add(section: string, list: string, name: string, settings: Settings, part = carrier()) {
  const keys = [section, list, listOf(draft.value, section, list).length];
  const on = section === "robot" && part ? { [CARRIED_BY[list as RobotList]]: part } : {};
  const named = list === "pieces" ? {} : { name: freeName(name, namesBeside(draft.value, keys)) };
  change(withValue(draft.value, keys, { ...named, ...on, ...settings }), { select: keys });
  focusOn(".form input:not([type=range])");
}

/** On top of its carrier, or it would be hidden inside that. */
const above = (clearance: number) => ["0", "0", plainNumber(topOfPart(carrier()) + clearance, 1)];
const freeServoPort = () => portDealer(draft.value)(portsIn("D0 V0 "));

/** On the first part, unless that moves. A wheel under a joint that turns would be a steered one. */
function addWheel() {
  const [first = {}] = listOf(draft.value, "robot", "parts");
  const chassis = isFixed(first) ? nameOf(first) : "";
  add(
    "robot",
    "parts",
    "Left Wheel",
    {
      joint: {
        type: "continuous",
        position: ["0", "85", plainNumber(40 - heightOfPart(chassis), 1)],
        axis: "+y",
        top_speed: "720",
      },
      shape: { type: "cylinder", diameter: "80", length: "24", rotation: ["90", "0", "0"], color: "#24272c" },
      drive: { type: "continuous_servo", port: freeServoPort() },
      wheel: "true",
    },
    chassis,
  );
}

function addServo() {
  add("robot", "parts", "Servo", {
    joint: { type: "revolute", position: above(0), axis: "+z" },
    shape: { type: "cylinder", diameter: "30", length: "30", offset: ["0", "0", "15"], color: "#f5a623" },
    drive: { type: "servo", port: freeServoPort() },
  });
}

/** Asks for a mesh and uploads it. Resolves to its path in the design, or to null. */
export async function importMesh(section: unknown): Promise<string | null> {
  const input = Object.assign(document.createElement("input"), { type: "file", accept: ".stl,.obj,.glb,.dae" });
  const file = await new Promise<File | undefined>((resolve) => {
    input.onchange = input.oncancel = () => resolve(input.files?.[0]);
    input.click();
  });
  const most = catalogue.value?.most_upload_bytes ?? 0;
  try {
    if (!file) return null;
    if (file.size > most) throw new Error(`${file.name} is too large. The most is ${fixed(most / 2 ** 20)} MB.`);
    const query = { robot: opened.value?.name, for: String(section), name: file.name };
    return (await requestJson<{ file: string }>("api/design/meshes", query, file)).file;
  } catch (error) {
    complain(error as Error);
    return null;
  }
}

const needsFile = (group: Schema) => Boolean(group.required?.includes("file"));

/** The settings of a group that is to take the place of others, or null if the person gave up on choosing its mesh. */
export async function startAs(group: Schema, section: unknown, kept: Settings = {}): Promise<Settings | null> {
  const file = needsFile(group) ? await importMesh(section) : undefined;
  return file === null ? null : settingsFor(group, section, file ? { ...kept, file } : kept);
}

function entriesFor(keys: Keys, suffix: string, addAs: (name: string, settings: Settings) => void): MenuEntry[] {
  return groupsOf(schemaAt(draft.value, keys)).map((group) => {
    const kind = inWords(typeOf(group) ?? "");
    const upload = ` It takes STL, OBJ, GLB or COLLADA, up to ${fixed((catalogue.value?.most_upload_bytes ?? 0) / 2 ** 20)} MB.`;
    return {
      label: `${kind}${suffix}${needsFile(group) ? "…" : ""}`,
      tip: (group.description ?? "") + (needsFile(group) ? upload : ""),
      async choose() {
        const settings = await startAs(group, keys[0]);
        const stem = asText(settings?.file).replace(/^.*\/|\.[^.]*$/g, "");
        if (settings) addAs(stem || kind, settings);
      },
    };
  });
}

/** Ahead of the origin, in a row, so that no two new things start inside each other. */
function nextPlace(list: string): string[] {
  const [x, gap] = list === "pieces" ? [500, 150] : [1200, 500];
  const taken = listOf(draft.value, "world", list).map(({ position }) => String(position));
  let y = 0;
  while (taken.includes(`${x},${y}`)) y = y > 0 ? -y : gap - y;
  return [`${x}`, `${y}`];
}

/** A world that lists no robots has one all the same, which must now be listed too. */
function addRobot() {
  const listed = listOf(draft.value, "world", "robots");
  const others = listed.length ? listed : [{}];
  const robots = [...others, { start: { position: ["0", `${-600 * others.length}`] } }];
  change(withValue(draft.value, ["world", "robots"], robots), { select: ["world", "robots", others.length] });
}

function turningParts(): string[] {
  const turns = (part: Settings) => ["revolute", "continuous"].includes(asText(asSettings(part.joint).type));
  return listOf(draft.value, "robot", "parts").filter(turns).map(nameOf);
}

/** An arm's controller starts at the base, with the first six joints that turn. */
function addDevice(name: string, device: Settings) {
  const joints = turningParts().slice(0, ARM_JOINTS);
  const own: Settings = device.type === ARM_CONTROLLER ? { joints, tool: joints.at(-1) ?? "" } : { position: above(5) };
  add("robot", "devices", name, { ...device, ...own });
}

export function addMenu(): Array<[string, MenuEntry[]]> {
  const inWorld = (list: string, suffix: string) =>
    entriesFor(["world", list, 0], suffix, (name, settings) => {
      const place = list === "actors" ? {} : { position: nextPlace(list) };
      add("world", list, name, { ...settings, ...place, ...(settings.file ? { anchor: "bottom" } : {}) });
      check().then(frameSelection);
    });
  const parts: MenuEntry[] = [
    ...entriesFor(["robot", "parts", 0, "shape"], "", (name, shape) =>
      add("robot", "parts", name, { joint: { position: above(20) }, shape }),
    ),
    {
      label: "Joint only",
      tip: "A part with no shape, for others to hang from.",
      choose: () => add("robot", "parts", "Joint", { joint: { position: above(0) } }),
    },
    {
      label: "Drive wheel",
      tip: "A left wheel of 80 mm on the floor, with a continuous servo on a free port. Mirror makes the right one.",
      choose: addWheel,
    },
    {
      label: "Servo joint",
      tip: "A part that turns from -90° to 90°, with a position servo on a free port.",
      choose: addServo,
    },
  ];
  return [
    ["Part", parts],
    [
      "Device",
      entriesFor(["robot", "devices", 0], "", addDevice).filter(
        ({ label }) => label !== inWords(ARM_CONTROLLER) || turningParts().length >= ARM_JOINTS,
      ),
    ],
    [
      "World",
      [
        ...inWorld("obstacles", " obstacle"),
        ...inWorld("pieces", " piece"),
        ...inWorld("actors", ""),
        {
          label: "Another robot",
          tip: "One more robot of this design, with boards and a ROS namespace of its own.",
          choose: addRobot,
        },
      ],
    ],
  ];
}
