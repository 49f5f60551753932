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
    this.written = [0, 1, 2].map((axis) => inBareUnits(asList(read(handle.place))[axis], "mm"));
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
    const [roll, pitch, yaw] = [x, y, z].map((angle) => Math.round(100 * DEGREES * angle) / 100) as [
      number,
      number,
      number,
    ];
    const angles = [roll, pitch, yaw].map((angle, axis) => rewritten(asList(read(turn))[axis], angle, "deg"));
    this.next = withValue(draft.value, turn, isOnFloor ? rewritten(read(turn), yaw, "deg") : angles);
  }

  finish() {
    const { object } = this.handle;
    if (!object.position.equals(this.from.position) || object.quaternion.angleTo(this.from.quaternion) > 1e-6)
      change(this.next);
  }
}

/** The gizmo drags a grip that is not turned, so its arrows are the axes that the numbers in the form go by. */
export function attachGizmo(view: View): () => void {
  const controls = new TransformControls(view.camera, view.element);
  const grip = new THREE.Object3D();
  let handle: Handle | undefined;
  let drag: Drag | undefined;
  let wasDragged = false;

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
  controls.addEventListener("objectChange", () =>
    controls.mode === "rotate" ? drag?.turnBy(grip.quaternion) : drag?.moveTo(grip.position),
  );
  controls.addEventListener("mouseUp", () => {
    drag?.finish();
    isDragging.value = false;
    view.allowDragging(true);
  });
  view.element.addEventListener("pointerdown", () => (wasDragged = false), { capture: true });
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
