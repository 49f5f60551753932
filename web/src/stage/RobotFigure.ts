import * as THREE from "three";
import type { Device, Link, Model } from "../api/protocol";
import { disc, primitive, setPose, shade, solid } from "./solids";

export interface Frame {
  link: Link;
  /** Where its joint is. */
  origin: THREE.Group;
  /** What moves with the joint. */
  moved: THREE.Group;
  shapes: THREE.Group[];
}

interface Fitting {
  device: Device;
  frame: THREE.Group;
  body: THREE.Group;
  /** Shows an LED's brightness, or a button as pressed. */
  show(level: number, color?: string): void;
}

const GLOW = disc(0);
const UNSEEN = new THREE.MeshBasicMaterial({ visible: false });
const axis = new THREE.Vector3();

/** A robot's parts and devices, as a tree that follows its joints. */
export class RobotFigure extends THREE.Group {
  readonly frames: Frame[] = [];
  readonly joints: Frame[];
  readonly fittings: Fitting[];

  constructor(readonly model: Model) {
    super();
    for (const link of model.links) {
      const frame = {
        link,
        origin: new THREE.Group(),
        moved: new THREE.Group(),
        shapes: link.shapes.map((shape) => solid(shape)),
      };
      setPose(frame.origin, link.position, link.rotation);
      for (const shape of frame.shapes) frame.moved.add(shape);
      markIfSpinning(frame);
      (this.frames[link.parent]?.moved ?? this).add(frame.origin.add(frame.moved));
      this.frames.push(frame);
    }
    this.joints = this.frames.filter((frame) => frame.link.joint);
    const size = THREE.MathUtils.clamp(model.reach / 16, 0.008, 0.05);
    this.fittings = model.devices.map((device) => fit(device, this.frames[device.link]?.moved ?? this, size));
    const extent = (along: 0 | 1) => 2 * Math.max(0, ...model.footprint.map((corner) => Math.abs(corner[along])));
    this.add(shade(extent(0), extent(1)));
  }

  pose(positions: number[]) {
    for (const [index, { link, moved }] of this.joints.entries()) {
      const position = positions[index] ?? 0;
      axis.fromArray(link.joint?.axis ?? []);
      if (link.joint?.slides) moved.position.copy(axis).multiplyScalar(position);
      else moved.quaternion.setFromAxisAngle(axis, position);
    }
  }

  fittingAt(object: THREE.Object3D): Fitting | undefined {
    return this.fittings.find((fitting) => fitting.body === object.parent);
  }
}

/** A plain cylinder looks the same at any angle, so a wheel gets a hub and a spoke. */
function markIfSpinning({ link, shapes }: Frame) {
  const [shape] = link.shapes;
  if (!link.joint || link.joint.limits || shape?.type !== "cylinder") return;
  const [width, , length] = shape.size;
  const spoke = primitive("box", [0.42 * width, 0.06 * width, 1.02 * length], "#aab1bb").translateX(0.21 * width);
  shapes[0]?.add(spoke, primitive("cylinder", [0.3 * width, 0.3 * width, 1.04 * length], "#aab1bb"));
}

function fit(device: Device, frame: THREE.Group, size: number): Fitting {
  const body = new THREE.Group();
  frame.add(body);
  const facing = (width: number, depth: number, color: string | THREE.Material) =>
    primitive("cylinder", [width, width, depth], color).rotateY(Math.PI / 2);
  let show = (_level: number, _color?: string) => {};
  if (device.role === "light") {
    const bulb = new THREE.MeshLambertMaterial({ color: "#56633a", emissive: "#d8ff3e", emissiveIntensity: 0 });
    const glow = new THREE.Sprite(new THREE.SpriteMaterial({ map: GLOW, color: "#d8ff3e", depthWrite: false }));
    glow.scale.setScalar(6 * size);
    glow.raycast = () => {};
    body.add(primitive("sphere", [size, size, size], bulb), glow);
    show = (level, color) => {
      if (color) for (const tint of [bulb.emissive, glow.material.color]) tint.set(color);
      bulb.emissiveIntensity = glow.material.opacity = Math.sqrt(level);
      glow.visible = level > 0;
    };
  } else if (device.role === "button") {
    const cap = new THREE.MeshLambertMaterial({ color: "#b3263e", emissive: "#ffb300" });
    body.add(facing(1.6 * size, size, cap), primitive("sphere", [3 * size, 3 * size, 3 * size], UNSEEN));
    show = (level) => {
      cap.emissiveIntensity = level;
      body.scale.x = 1 - level / 2;
    };
  } else {
    body.add(facing(size, 0.6 * size, "#171a1f"), facing(0.55 * size, 0.7 * size, device.view ? "#5ab0ff" : "#8b929c"));
  }
  show(0);
  return { device, frame, body, show };
}
