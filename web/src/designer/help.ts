/** What a setting says on hover: its meaning, its unit, its range and a typical value. */
import { asWritten, type Keys, type Value } from "./content";
import { formsOf, type Schema } from "./schema";
import { starterFor } from "./starters";

const UNITS: Record<string, [words: string, other: string, typical: string]> = {
  mm: ["millimetres", "1.5 m", "100"],
  deg: ["degrees", "1.57 rad", "45"],
  "mm/s": ["millimetres a second", "0.5 m/s", "200"],
  "deg/s": ["degrees a second", "60 rpm", "300"],
  "mm/s²": ["millimetres a second squared", "1 m/s²", "1000"],
  "deg/s²": ["degrees a second squared", "3 rad/s²", "360"],
  Hz: ["hertz", "1 kHz", "10"],
  s: ["seconds", "250 ms", "1"],
  "%": ["percent", "2 %", "2"],
};
/** For settings that have no default, or whose default says nothing. */
const TYPICAL: Record<string, string> = {
  name: "Left Wheel",
  parent: "Chassis",
  part: "Chassis",
  calibration: "1 is -90 and 180 is 90",
  footprint: "150, 100 and -150, 100 and -150, -100 and 150, -100",
  footprint_height: "200",
  radius: "40",
  home: "0",
  background: "black",
  program: "controllers/avoid.py",
  args: "--fast",
  custom_data: "team=red",
  output: "Knob.analog",
  input: "Pan.position",
  lookup_table: "0, 1024, 0 and 150, 0, 0",
  stop: "90",
  min_angle: "-135",
  max_angle: "135",
  no_echo: "4 m",
  threshold: "90",
  frame: "base_scan",
  joint_name: "left_wheel_joint",
  topics: "scan as base_scan",
  file: "meshes/arm.stl",
  map: "depot.yaml",
  use: "rover",
  kinds: "ball",
  gripper: "Gripper",
  id: "1",
  first_board: "1",
  ports: "D0 as D4",
  wheel_errors: "Left Wheel as 1",
};

const said = (value: Value | undefined): string =>
  Array.isArray(value) ? value.map(said).join(", ") : typeof value === "string" ? value : "";

function unitOf(form: Schema): string | undefined {
  const inner = form.prefixItems?.[0] ?? form.items;
  return form["x-unit"] ?? (inner && unitOf(inner));
}

export function helpFor(schema: Schema, keys: Keys): string {
  const key = String(keys.at(-1));
  const [form = {}] = formsOf(schema);
  const [unit, other, typicalOfUnit] = UNITS[unitOf(form) ?? ""] ?? [];
  const port = form.title?.match(/^\w+0 to /) && form.title.split(" ")[0];
  const usual = form.type === "boolean" ? (schema.default ? "ticked" : "not ticked") : said(asWritten(schema.default));
  const typical = usual || TYPICAL[key] || said(starterFor(key, keys[0])) || port || typicalOfUnit || form.enum?.[0];
  const { minimum, maximum } = form;
  return [
    (schema.description ?? form.description)?.replaceAll("`", ""),
    unit && `In ${unit}, or write a unit, as in ${other}.`,
    minimum !== undefined && maximum !== undefined && `From ${minimum} to ${maximum}.`,
    typical && `Typical: ${typical}.`,
  ]
    .filter(Boolean)
    .join("\n");
}
