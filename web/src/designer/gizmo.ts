/** Moving and turning what is selected, by dragging. */
import { effect, signal } from "@preact/signals";
import * as THREE from "three";
import { TransformControls } from "three/addons/controls/TransformControls.js";
import { stage } from "../stage/Stage";
import type { View } from "../stage/View";
import { onClick } from "../stage/Viewport";
import { DEGREES } from "../ui/format";
import { asList, type Keys, withValue } from "./content";
import { draftShow, isDragging } from "./DraftShow";
import { change, draft, read, selection } from "./draft";
import { inBareUnits, rewritten } from "./schema";

export const gizmoMode = signal<"translate" | "rotate" | "off">("translate");
export const actsOn = signal<"joint" | "shape">("joint");
export const snaps = signal(true);

const SNAP_MM = 5;
const SNAP_DEGREES = 5;
const EDGE_ON = 0.1;

/** An object, and the keys of the draft that say where it is. One on the floor has X, Y and a heading. */
interface Handle {
  object: THREE.Object3D;
  place: Keys;
  turn: Keys;
  isOnFloor?: boolean;
}

function selectedHandle(): Handle | undefined {
  const keys = selection.value;
  const [section, list] = keys;
  const at = (object: THREE.Object3D | undefined, group: Keys, place: string, turn: string) =>
    object && { object, place: [...group, place], turn: [...group, turn], isOnFloor: section === "world" };
  if (list === "robots") return at(draftShow.standIn(keys), [...keys, "start"], "position", "heading");
  if (section === "world")
    return ["start", "obstacles", "pieces"].includes(String(list))
      ? at(draftShow.standIn(keys), keys, "position", "heading")
      : undefined;
  const frames = draftShow.selectedFrames;
  if (list !== "parts") return at(frames[0]?.origin, keys, "position", "rotation");
  if (actsOn.value === "joint") return at(frames[0]?.origin, [...keys, "joint"], "position", "rotation");
  return at(
    frames.at(-1)?.shapes[0],
    read([...keys, "shape"]) ? [...keys, "shape"] : [...keys, "shapes", 0],
    "offset",
    "rotation",
  );
}

/** One drag. It moves the object at once, and the draft when it ends. */
class Drag {
  private readonly from: THREE.Object3D;
  private readonly written: number[];
  private next = draft.value;

  constructor(private readonly handle: Handle) {
    this.from = new THREE.Object3D().copy(handle.object, false);
    this.written = [0, 1, 2].map((axis) =>
      handle.isOnFloor
        ? 1000 * handle.object.position.getComponent(axis)
        : inBareUnits(asList(read(handle.place))[axis], "mm"),
    );
  }

  moveTo(position: THREE.Vector3) {
    const { object, place, isOnFloor } = this.handle;
    const step = snaps.value ? SNAP_MM : 0.1;
    const values = this.written.map((before, axis) => {
      const shift = 1000 * (position.getComponent(axis) - this.from.position.getComponent(axis));
      const now = Math.abs(shift) < 1e-3 ? before : step * Math.round((before + shift) / step);
      object.position.setComponent(axis, this.from.position.getComponent(axis) + (now - before) / 1000);
      return rewritten(asList(read(place))[axis], now, "mm");
    });
    this.next = withValue(draft.value, place, values.slice(0, isOnFloor ? 2 : 3));
  }

  turnBy(rotation: THREE.Quaternion) {
    const { object, turn, isOnFloor } = this.handle;
    object.quaternion.multiplyQuaternions(rotation, this.from.quaternion);
    const { x, y, z } = new THREE.Euler().setFromQuaternion(object.quaternion, "ZYX");
    const degrees = (angle: number) => Math.round(100 * DEGREES * angle) / 100;
    const angles = [x, y, z].map((angle, axis) => rewritten(asList(read(turn))[axis], degrees(angle), "deg"));
    this.next = withValue(draft.value, turn, isOnFloor ? rewritten(read(turn), degrees(z), "deg") : angles);
  }

  finish() {
    const { object } = this.handle;
    if (!object.position.equals(this.from.position) || object.quaternion.angleTo(this.from.quaternion) > 1e-6)
      change(this.next);
  }
}

/**
 * How far the pointer has gone round a ring, or null if that is seen edge on.
 * three.js turns by the metres dragged, which is far too much for a small robot, and nothing from straight above.
 */
function sweptAngle(grip: THREE.Object3D, axis: THREE.Vector3, ...rays: THREE.Ray[]): number | null {
  const parentFromWorld = grip.parent?.matrixWorld.clone().invert() ?? new THREE.Matrix4();
  const plane = new THREE.Plane().setFromNormalAndCoplanarPoint(axis, grip.position);
  const local = rays.map((ray) => ray.clone().applyMatrix4(parentFromWorld));
  const [from, to] = local.map((ray) => ray.intersectPlane(plane, new THREE.Vector3())?.sub(grip.position));
  if (!from || !to || Math.abs(local[0]?.direction.dot(axis) ?? 0) < EDGE_ON) return null;
  return Math.atan2(from.clone().cross(to).dot(axis), from.dot(to));
}

/** The gizmo drags a grip that is not turned, so its arrows are the axes that the numbers in the form go by. */
export function attachGizmo(view: View): () => void {
  const controls = new TransformControls(view.camera, view.element);
  const grip = new THREE.Object3D();
  let handle: Handle | undefined;
  let drag: Drag | undefined;
  let wasDragged = false;
  let [firstRay, latestRay] = [new THREE.Ray(), new THREE.Ray()];

  const settle = () => {
    grip.position.copy(handle?.object.position ?? grip.position);
    grip.quaternion.identity();
    stage.redraw();
  };
  Object.assign(controls, { space: "local", size: 0.9, showE: false, showXYZE: false });
  controls.addEventListener("change", stage.redraw);
  controls.addEventListener("mouseDown", () => {
    drag = handle && new Drag(handle);
    wasDragged = isDragging.value = true;
    view.allowDragging(false);
  });
  controls.addEventListener("objectChange", () => {
    if (controls.mode !== "rotate") return drag?.moveTo(grip.position);
    const axis = new THREE.Vector3().setComponent("XYZ".indexOf(controls.axis ?? "Z"), 1);
    const angle = sweptAngle(grip, axis, firstRay, latestRay);
    const step = controls.rotationSnap ?? 1e-9;
    if (angle !== null) grip.quaternion.setFromAxisAngle(axis, step * Math.round(angle / step));
    drag?.turnBy(grip.quaternion);
  });
  controls.addEventListener("mouseUp", () => {
    drag?.finish();
    isDragging.value = false;
    view.allowDragging(true);
  });
  const follow = (event: PointerEvent) => {
    latestRay = view.rayAt(event).ray;
    if (event.type === "pointerdown") [firstRay, wasDragged] = [latestRay, false];
  };
  for (const type of ["pointerdown", "pointermove"] as const)
    view.element.addEventListener(type, follow, { capture: true });
  onClick(view.element, (event) => {
    if (!wasDragged) selection.value = draftShow.keysAt(view.rayAt(event)) ?? selection.value;
  });
  draftShow.root.add(controls.getHelper());

  const stopFollowing = effect(() => {
    const mode = gizmoMode.value;
    if (isDragging.value) return;
    handle = draftShow.built.value && mode !== "off" ? selectedHandle() : undefined;
    controls.detach();
    grip.removeFromParent();
    if (handle && mode !== "off") {
      const [showFlat, showZ] = handle.isOnFloor ? [mode === "translate", mode === "rotate"] : [true, true];
      Object.assign(controls, {
        mode,
        showX: showFlat,
        showY: showFlat,
        showZ,
        rotationSnap: snaps.value ? SNAP_DEGREES / DEGREES : null,
      });
      handle.object.parent?.add(grip);
      controls.attach(grip);
    }
    settle();
  });
  view.onCamera = (camera) => {
    controls.camera = camera;
  };
  return () => {
    stopFollowing();
    controls.getHelper().removeFromParent();
    controls.dispose();
  };
}
