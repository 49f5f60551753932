/** The draft in 3D: what it looks like, what is selected, and what a click selects. */
import { computed, effect, signal } from "@preact/signals";
import * as THREE from "three";
import type { Link, Model, Preview } from "../api/protocol";
import { arrow, COLORS, discard, Lines, OVERLAY, startArrow, worldAxes } from "../stage/drawing";
import { type Frame, RobotFigure } from "../stage/RobotFigure";
import { fineGrid, SceneryFigure } from "../stage/SceneryFigure";
import { stage } from "../stage/Stage";
import { meshesLoaded, stack, standAt, type Vector } from "../stage/solids";
import type { Show } from "../stage/View";
import { areSame, type Keys } from "./content";
import { draft, opened, preview, read, selection } from "./draft";
import { listOf, members, nameOf } from "./items";

const ORIGIN: Vector = [0, 0, 0];
const Z = new THREE.Vector3(0, 0, 1);

/** Where the Preview sliders have put joints, by their parts' names. */
export const poses = signal(new Map<string, number>());
/** While it is, the objects are not replaced. */
export const isDragging = signal(false);

/**
 * The selected part's links, which are several for a ball joint or an assembly.
 * They are found by name, since a draft with a mistake in it has no model of its own.
 */
export const selectedLinks = computed((): Link[] => {
  const links = preview.value?.model?.links ?? [];
  const name = selection.value[0] === "robot" && selection.value[1] ? nameOf(read(selection.value)) : undefined;
  const named = links.find((link) => link.name === name);
  return named?.keys
    ? links.filter((link) => areSame(link.keys?.slice(0, 2), named.keys?.slice(0, 2)))
    : named
      ? [named]
      : [];
});

function positions({ links }: Model): number[] {
  const position = ({ name, joint }: Link): number => {
    const leader = links.find((link) => link.name === joint?.follows?.[0]);
    const [, multiplier = 1, offset = 0] = joint?.follows ?? [];
    const wanted = leader ? multiplier * position(leader) + offset : (poses.value.get(name ?? "") ?? joint?.home ?? 0);
    return THREE.MathUtils.clamp(wanted, ...(joint?.limits ?? [-Infinity, Infinity]));
  };
  return links.filter((link) => link.joint).map(position);
}

const HIGHLIGHT = new THREE.MeshBasicMaterial({
  color: COLORS.chosen,
  transparent: true,
  opacity: 0.3,
  depthWrite: false,
  side: THREE.DoubleSide,
  polygonOffset: true,
  polygonOffsetFactor: -1,
});

class DraftShow implements Show {
  readonly root = new THREE.Group();
  readonly aims = true;
  subject?: RobotFigure;
  scenery?: SceneryFigure;
  /** Rises whenever the objects have been replaced. */
  readonly built = signal(0);
  /** The world's start, and then that of each robot that it lists. One of them carries the robot. */
  private starts: THREE.Group[] = [];
  private readonly things = new THREE.Group();
  private shown?: Preview;
  private movers: THREE.Group[] = [];
  private decorations: THREE.Object3D[] = [];

  constructor() {
    effect(() => {
      if (!opened.value) poses.value = new Map();
      else if (preview.value && !isDragging.value && preview.value !== this.shown) this.build(preview.value);
    });
    effect(() => {
      if (this.built.value && meshesLoaded.value >= 0) this.decorate();
    });
  }

  get selectedFrames(): Frame[] {
    return (
      this.subject?.frames.filter(
        ({ link }) => link.name && selectedLinks.value.some(({ name }) => name === link.name),
      ) ?? []
    );
  }

  /** The object that stands for something in the world. */
  standIn([, list, index]: Keys): THREE.Object3D | undefined {
    const pieces = listOf(draft.value, "world", "pieces").length;
    const choices = {
      obstacles: this.scenery?.obstacles,
      pieces: this.movers,
      robots: this.starts.slice(1),
      actors: this.movers.slice(pieces),
    };
    return list === "start"
      ? this.starts[0]
      : list === "floor"
        ? this.scenery?.floor
        : choices[list as keyof typeof choices]?.[Number(index)];
  }

  keysAt(ray: THREE.Raycaster): Keys | undefined {
    const [hit] = ray.intersectObject(this.things);
    for (let object = hit?.object ?? null; object; object = object.parent) {
      const link = this.subject?.frames.find((frame) => frame.moved === object)?.link;
      const fitting = this.subject?.fittings.find((each) => each.body === object)?.device;
      const { name, keys } = fitting ?? link ?? {};
      if (keys?.[0] === "assemblies") return ["robot", ...keys.slice(0, 2)];
      const member = name && members(draft.value).find(({ item }) => nameOf(item) === name);
      if (member) return ["robot", member.list, member.index];
      for (const list of ["obstacles", "actors", "pieces"]) {
        const index = listOf(draft.value, "world", list).findIndex(
          (_, each) => this.standIn(["world", list, each]) === object,
        );
        if (index >= 0) return ["world", list, index];
      }
    }
    return undefined;
  }

  private build(shown: Preview) {
    const { model, scenery, start, starts, place, movers } = shown;
    this.shown = shown;
    discard(this.things);
    this.things.clear();
    this.scenery = scenery ? new SceneryFigure(scenery) : undefined;
    this.subject = model ? new RobotFigure(model) : undefined;
    this.movers = movers.map(([{ shapes }, pose]) => {
      const mover = stack(shapes);
      standAt(mover, pose);
      return mover;
    });
    this.starts = [start ?? ORIGIN, ...starts].map((pose) => {
      const group = new THREE.Group();
      standAt(group, pose);
      return group;
    });
    for (const thing of [this.scenery, ...this.movers, ...this.starts]) if (thing) this.things.add(thing);
    if (this.subject) this.starts[(place ?? -1) + 1]?.add(this.subject);
    this.root.add(this.things);
    this.built.value = this.built.peek() + 1;
  }

  private decorate() {
    for (const decoration of this.decorations) discard(decoration);
    this.decorations = [];
    const put = (parent: THREE.Object3D, decoration: THREE.Object3D) =>
      this.decorations.push(decoration) && parent.add(decoration);
    const { subject, selectedFrames } = this;
    const reach = subject?.model.reach ?? 0.2;
    put(this.root, worldAxes(1));
    for (const start of this.starts.slice(this.starts.length > 1 ? 1 : 0)) {
      put(start, startArrow((start === subject?.parent ? 0.75 : 2) * reach));
    }
    if (subject) {
      put(subject, fineGrid(reach));
      subject.pose(positions(subject.model));
      const corners = subject.model.footprint.map(([x, y]) => new THREE.Vector3(x, y, 0.002));
      put(subject, new Lines(COLORS.miss, 2).drawPath([...corners, ...corners.slice(0, 1)]));
      for (const frame of subject.joints) {
        const { slides, axis = [] } = frame.link.joint ?? {};
        const pointer = arrow(
          slides ? COLORS.slides : COLORS.turns,
          reach * (selectedFrames.includes(frame) ? 0.75 : 0.4),
        );
        pointer.quaternion.setFromUnitVectors(Z, new THREE.Vector3(...axis));
        put(frame.origin, pointer);
      }
    }
    const device = subject?.fittings.find(
      (fitting) => selection.value[1] === "devices" && fitting.device.name === nameOf(read(selection.value)),
    );
    if (device) put(device.frame, arrow(COLORS.chosen, 0.75 * reach).rotateY(Math.PI / 2));
    const inWorld =
      selection.value[0] === "world" && selection.value.length > 2 ? this.standIn(selection.value)?.children : [];
    for (const shape of [...selectedFrames.flatMap((frame) => frame.shapes), ...(inWorld ?? [])]) {
      for (const mesh of shape.children.filter((child) => child instanceof THREE.Mesh)) {
        const glaze = new THREE.Mesh(mesh.geometry, HIGHLIGHT);
        glaze.layers.set(OVERLAY);
        put(mesh, glaze);
      }
    }
    stage.redraw();
  }
}

export const draftShow = new DraftShow();

/** Points the camera at the robot, or at what is selected in the world. */
export function frameSelection() {
  const { subject, scenery } = draftShow;
  const [section, list] = selection.value;
  const sphere = new THREE.Sphere();
  if (section === "robot" || list === "start") {
    const reach = subject?.model.reach ?? 0.2;
    subject?.getWorldPosition(sphere.center).setZ(reach / 3);
    sphere.radius = (list === "start" ? 4 : 0.85) * Math.max(reach, 0.15);
  } else {
    const thing = selection.value.length > 2 ? draftShow.standIn(selection.value) : undefined;
    new THREE.Box3().setFromObject(thing ?? scenery?.floor ?? draftShow.root).getBoundingSphere(sphere);
    if (list === "robots") sphere.set(thing?.position ?? sphere.center, 0.6);
    sphere.radius = Math.max(sphere.radius * (thing ? 1.6 : 0.65), 0.3);
  }
  for (const view of stage.views) view.frame(sphere);
}
