/** What is drawn over a scene to explain it. No camera of a robot sees any of this. */
import * as THREE from "three";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { LineSegments2 } from "three/addons/lines/LineSegments2.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { disc, primitive } from "./solids";

export const OVERLAY = 1;
export const COLORS = {
  x: "#e5484d",
  y: "#30a46c",
  z: "#3e63dd",
  start: "#ff8a00",
  trail: "#1e90ff",
  robot: "#2563e0",
  echo: "#ff2020",
  hit: "#12c24a",
  miss: "#8b929c",
  plan: "#a855f7",
  turns: "#ff4fc3",
  slides: "#00d0e8",
  chosen: "#ffd400",
};

function overlay<Thing extends THREE.Object3D>(thing: Thing): Thing {
  thing.traverse((each) => each.layers.set(OVERLAY));
  return thing;
}

/** Frees what the graphics card holds for the lines and dots in a tree. */
export function discard(tree: THREE.Object3D) {
  tree.removeFromParent();
  tree.traverse((each) => {
    if (each instanceof Lines || each instanceof THREE.Points || each instanceof THREE.Line) each.geometry.dispose();
  });
}

const pens = new Map<string, LineMaterial>();

/** Separate lines of a fixed width on the screen. Beyond `most`, a new one takes the place of the oldest. */
export class Lines extends LineSegments2 {
  private ends = new Float32Array(0);
  private added = 0;

  constructor(
    color: string,
    width: number,
    private readonly most = 65536,
  ) {
    const pen = pens.get(color + width) ?? new LineMaterial({ color, linewidth: width });
    super(new LineSegmentsGeometry(), pen);
    pens.set(color + width, pen);
    this.frustumCulled = this.visible = false;
    overlay(this);
  }

  wipe() {
    this.added = 0;
    this.visible = false;
  }

  draw(from: THREE.Vector3, to: THREE.Vector3): this {
    const at = 6 * (this.added % this.most);
    if (at >= this.ends.length) {
      const before = this.ends;
      this.ends = new Float32Array(Math.max(2 * at, 96));
      this.ends.set(before);
      this.geometry.dispose();
      this.geometry = new LineSegmentsGeometry().setPositions(this.ends);
    }
    from.toArray(this.ends, at);
    to.toArray(this.ends, at + 3);
    this.added += 1;
    this.geometry.instanceCount = Math.min(this.added, this.most);
    this.geometry.getAttribute("instanceStart").needsUpdate = this.visible = true;
    return this;
  }

  drawPath(points: THREE.Vector3[]): this {
    for (const [index, to] of points.slice(1).entries()) this.draw(points[index] ?? to, to);
    return this;
  }
}

const ROUND = disc(0.8);

/** Round dots of a fixed size on the screen. */
export class Dots extends THREE.Points {
  private places = new Float32Array(0);
  private added = 0;

  constructor(color: string, size: number) {
    super(
      new THREE.BufferGeometry(),
      new THREE.PointsMaterial({ color, size, map: ROUND, alphaTest: 0.5, sizeAttenuation: false }),
    );
    this.frustumCulled = this.visible = false;
    overlay(this);
  }

  wipe() {
    this.added = 0;
    this.visible = false;
  }

  draw(place: THREE.Vector3) {
    if (3 * this.added >= this.places.length) {
      const before = this.places;
      this.places = new Float32Array(Math.max(2 * before.length, 3 * 512));
      this.places.set(before);
      this.geometry.dispose();
      this.geometry = new THREE.BufferGeometry().setAttribute("position", new THREE.BufferAttribute(this.places, 3));
    }
    place.toArray(this.places, 3 * this.added);
    this.added += 1;
    this.geometry.setDrawRange(0, this.added);
    this.geometry.getAttribute("position").needsUpdate = this.visible = true;
  }
}

const inks = new Map<string, THREE.Material>();

/** An arrow along its own +Z, which shows through everything. */
export function arrow(color: string, length: number): THREE.Group {
  const ink = inks.get(color) ?? new THREE.MeshBasicMaterial({ color, depthTest: false, transparent: true });
  inks.set(color, ink);
  const shaft = primitive("cylinder", [length / 30, length / 30, 0.8 * length], ink).translateZ(0.4 * length);
  const head = primitive("cone", [length / 8, length / 8, 0.2 * length], ink).translateZ(0.9 * length);
  return overlay(new THREE.Group().add(shaft, head));
}

const START_OUTLINE = [
  [0, 0.04],
  [0.78, 0.04],
  [0.78, 0.11],
  [1, 0],
  [0.78, -0.11],
  [0.78, -0.04],
  [0, -0.04],
];
const START = new THREE.ShapeGeometry(new THREE.Shape(START_OUTLINE.map(([x, y]) => new THREE.Vector2(x, y))));
const START_INK = new THREE.MeshBasicMaterial({ color: COLORS.start });

/** A flat arrow along +X, long enough to show from under a robot of this reach. */
export function startArrow(reach: number): THREE.Group {
  const flat = new THREE.Mesh(START, START_INK).translateZ(0.003);
  flat.scale.setScalar(1.5 * reach);
  return overlay(new THREE.Group().add(flat));
}

export function worldAxes(length: number): THREE.Group {
  const origin = new THREE.Vector3(0, 0, 0.001);
  const line = (color: string, axis: number) =>
    new Lines(color, 2).draw(origin, origin.clone().setComponent(axis, length));
  return new THREE.Group().add(...[COLORS.x, COLORS.y, COLORS.z].map(line));
}
