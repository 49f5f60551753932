// Written by tools/page_protocol.py from vrobot_sim/server/protocol.py, which explains each field.

export interface Exchange {
  number: number;
  time: number;
  question: string;
  reply: string;
  kind: "command" | "poll" | "refused" | "unanswered";
}

export interface Feeder {
  running: boolean;
  period: number;
  waiting: number;
  capacity: number;
}

export interface CellReport {
  time: number;
  remote: string | null;
  dashboard_connected: boolean;
  modbus_connected: boolean;
  robot_mode: string;
  safety: string;
  program_state: string;
  program: string;
  programs: Array<string>;
  alarm: string | null;
  warning: string | null;
  joints: Array<number>;
  joint_speeds: Array<number>;
  tool_pose: Array<number>;
  tool_path: Array<Array<number>>;
  part_ready: boolean;
  part_taken: boolean;
  gripper_closed: boolean;
  step: number;
  parts_placed: number;
  speed: number;
  feeder: Feeder;
  parts_taken: number;
  cycle_times: Array<number>;
  parts_per_minute: number | null;
  conversation: Array<Exchange>;
}

export interface UdpLine {
  name: string;
  address: string;
  received: number;
  malformed: number;
  late: number;
  silent: boolean;
}

export interface Shape {
  type: "box" | "cylinder" | "sphere" | "cone" | "capsule" | "mesh" | "map";
  size: [number, number, number];
  color: string;
  position: [number, number, number];
  rotation: [number, number, number];
  data: string | null;
}

export interface Joint {
  axis: [number, number, number];
  slides: boolean;
  limits: [number, number] | null;
  home: number;
  follows: [string, number, number] | null;
}

export interface Link {
  name: string | null;
  parent: number;
  position: [number, number, number];
  rotation: [number, number, number];
  joint: Joint | null;
  shapes: Array<Shape>;
  keys: Array<string | number> | null;
}

export interface Device {
  name: string;
  type: string;
  role: "camera" | "light" | "button" | "knob" | "sensor";
  link: number;
  view: [number, number] | null;
  keys: Array<string | number>;
}

export interface Arm {
  controller: number;
  guard_door: number | null;
  tool: number;
  safety_zone: number;
}

export interface Model {
  id: string;
  links: Array<Link>;
  devices: Array<Device>;
  footprint: Array<[number, number]>;
  reach: number;
  top_speeds: [number, number, number];
  arm: Arm | null;
}

export interface Floor {
  size: [number, number];
  pose: [number, number, number];
  grid: boolean;
}

export interface Fixture {
  name: string;
  wall: boolean;
  pose: [number, number, number];
  shape: Shape;
}

export interface Lighting {
  background: string | null;
  ambient: number;
  lights: Array<[[number, number, number], number]> | null;
}

export interface Scenery {
  id: string;
  lighting: Lighting;
  floor: Floor;
  fixtures: Array<Fixture>;
}

export interface Mover {
  name: string;
  shapes: Array<Shape>;
}

export interface Robot {
  name: string;
  model: string;
  start: [number, number, number];
}

export interface Scene {
  type: "scene";
  ros: boolean;
  scenery: Scenery;
  models: Array<Model>;
  robots: Array<Robot>;
  movers: Array<Mover>;
}

export interface Sweep {
  device: number;
  first_angle: number;
  increment: number;
  ranges: string;
}

export interface Beam {
  device: number;
  length: number;
  hit: boolean;
}

export interface RobotState {
  name: string;
  pose: [number, number, number];
  joints: Array<number>;
  jumps: number;
  sweeps: Array<Sweep>;
  beams: Array<Beam>;
  lit: Array<[number, number]>;
  glows: Array<[number, string]>;
  vectors: Array<[number, [number, number, number], string]>;
}

export interface BoardLine {
  number: number;
  robots: Array<string>;
  driver: string;
  active: boolean;
  servers: Array<string>;
  twin: string | null;
  link: "alone" | "linked" | "missing";
}

export interface Terminal {
  name: string;
  kind: "number" | "boolean" | "vector";
  unit: string;
}

export interface SignalObject {
  name: string;
  outputs: Array<Terminal>;
  inputs: Array<Terminal>;
}

export interface Connection {
  output: [string, string];
  input: [string, string];
  gain: number;
  offset: number;
  min: number | null;
  max: number | null;
  value: number | boolean | [number, number, number] | null;
}

export interface Channel {
  name: string;
  kind: "number" | "boolean" | "vector";
  times: Array<number>;
  columns: Array<Array<number>>;
}

export interface Recorder {
  state: "stopped" | "recording" | "playing";
  time: number;
  length: number;
  channels: Array<Channel>;
}

export interface Switch {
  name: string;
  on: boolean;
  is_lamp: boolean;
}

export interface Signals {
  objects: Array<SignalObject>;
  connections: Array<Connection>;
  recorder: Recorder;
  switches: Array<Switch>;
  udp: Array<UdpLine>;
}

export interface Slider {
  part: string;
  unit: string;
  position: number;
  low: number;
  high: number;
  port: string | null;
}

export interface Output {
  name: string;
  topic: string;
  text: string;
}

export interface DeviceState {
  outputs: Array<Output>;
  held: boolean | null;
  level: number | null;
}

export interface PortState {
  board: number;
  name: string;
  wired_to: Array<string>;
  sent: string;
  answer: string;
  changes: number;
}

export interface Panel {
  robot: string;
  speeds: [number, number, number];
  sliders: Array<Slider>;
  devices: Array<DeviceState>;
  ports: Array<PortState>;
}

export interface LogLine {
  number: number;
  clock: number;
  level: "info" | "warning";
  text: string;
}

export interface State {
  type: "state";
  time: number;
  paused: boolean;
  speed: number | "max";
  real_time_factor: number | null;
  robots: Array<RobotState>;
  movers: Array<[number, number, number, number]>;
  boards: Array<BoardLine>;
  panel: Panel | null;
  plan: Array<[number, number]> | null;
  cell: CellReport | null;
  signals: Signals | null;
  reads_gamepad: boolean;
  waiting_for: string | null;
  log: Array<LogLine>;
}

export interface Failure {
  code: string;
  message: string;
}

export interface Answer {
  type: "answer";
  id: unknown;
  result: unknown;
  warnings: Array<string>;
  error: Failure | null;
}

export interface Note {
  keys: Array<string | number>;
  message: string;
}

export interface Section {
  content: Record<string, unknown>;
  label: string;
  file: string | null;
  version: string;
}

export interface Opened {
  folder: string;
  name: string | null;
  robot: Section;
  world: Section;
}

export interface Wire {
  assembly: string;
  name: string;
  board: number;
  port: string;
  continuous_servo: boolean;
}

export interface Preview {
  mistakes: Array<Note>;
  hints: Array<Note>;
  model: Model | null;
  wires: Array<Wire>;
  scenery: Scenery | null;
  start: [number, number, number] | null;
  starts: Array<[number, number, number]>;
  place: number | null;
  movers: Array<[Mover, [number, number, number]]>;
}

export interface Saved {
  files: Array<string>;
  name: string;
  command: string;
  warnings: Array<string>;
}

export interface Catalogue {
  schema: Record<string, unknown>;
  units: Record<string, Record<string, number>>;
  templates: Record<string, Record<string, unknown>>;
  most_upload_bytes: number;
}
