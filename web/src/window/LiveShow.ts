import { effect, signal } from "@preact/signals";
import * as THREE from "three";
import { scene, state } from "../api/connection";
import type { RobotState, Scene, State } from "../api/protocol";
import { COLORS, Dots, discard, Lines, startArrow, worldAxes } from "../stage/drawing";
import { RobotFigure } from "../stage/RobotFigure";
import { SceneryFigure } from "../stage/SceneryFigure";
import { stage } from "../stage/Stage";
import { stack, standAt } from "../stage/solids";
import type { Show } from "../stage/View";
import { chosen, showsBeams, showsTrail, showsWorld } from "./choices";

const TRAIL_STEP = 0.015;
const TRAIL_LINES = 4096;
const OFF_THE_FLOOR = 0.005;
/** A dot is drawn this much short of what it hit, which would otherwise hide half of it. */
const DOT_PULL = 0.994;

/** Rises whenever anything has moved, so that a camera may see something else. */
export const picturesChanged = signal(0);

class Trail extends Lines {
  private last?: THREE.Vector3;
  private jumps = -1;

  constructor() {
    super(COLORS.trail, 3, TRAIL_LINES);
  }

  extend({ pose: [x, y], jumps }: RobotState) {
    if (jumps !== this.jumps || !this.last) {
      this.wipe();
      this.position.set(x, y, OFF_THE_FLOOR); // A map may lie too far from the origin for 32 bits.
      this.last = new THREE.Vector3();
      this.jumps = jumps;
    }
    const here = new THREE.Vector3(x - this.position.x, y - this.position.y, 0);
    if (here.distanceTo(this.last) < TRAIL_STEP) return;
    this.draw(this.last, here);
    this.last = here;
  }
}

/** The running simulation, as objects that follow its frames. */
class LiveShow implements Show {
  readonly root = new THREE.Group();
  robots = new Map<string, { figure: RobotFigure; trail: Trail }>();
  subject?: RobotFigure;
  scenery?: SceneryFigure;
  private cast?: Scene;
  private drawn = "";
  private movers: THREE.Group[] = [];
  private readonly world = new THREE.Group();
  private readonly starts = new THREE.Group();
  private readonly trails = new THREE.Group();
  private readonly marks = new THREE.Group();
  private readonly echoes = new Dots(COLORS.echo, 6);
  private readonly hits = new Lines(COLORS.hit, 2);
  private readonly hitEnds = new Dots(COLORS.hit, 11);
  private readonly misses = new Lines(COLORS.miss, 1.5);
  /** One under each robot, which shows once that is too small to see. */
  private readonly spots = new Dots(COLORS.robot, 10);
  private readonly vectors = new Map<string, Lines>();
  private readonly plan = new Lines(COLORS.plan, 4);
  private readonly goal = new Dots(COLORS.plan, 16);

  constructor() {
    this.marks.add(this.echoes, this.hits, this.hitEnds, this.misses, this.spots, this.plan, this.goal);
    this.root.add(this.world, this.starts, this.trails, this.marks, worldAxes(1));
    effect(() => {
      if (scene.value && state.value) this.update(scene.value, state.value);
    });
  }

  /** Leaves out the marks that are there for robots which drive. */
  hideGuides() {
    this.root.remove(this.starts, this.trails, this.marks);
  }

  private update(cast: Scene, now: State) {
    const shown = [chosen.value?.name, showsBeams.value, showsTrail.value, showsWorld.value];
    const picture = JSON.stringify([now.robots, now.movers, now.plan, shown]);
    if (cast === this.cast && picture === this.drawn) return;
    if (cast !== this.cast) this.recast(cast);
    this.drawn = picture;
    picturesChanged.value = picturesChanged.peek() + 1;
    this.subject = this.robots.get(chosen.value?.name ?? "")?.figure;
    this.trails.visible = showsTrail.value;
    this.world.visible = this.starts.visible = showsWorld.value;
    for (const mark of this.marks.children) (mark as Lines | Dots).wipe();
    for (const [index, { figure, trail }] of [...this.robots.values()].entries()) {
      const robot = now.robots[index];
      if (!robot) continue;
      standAt(figure, robot.pose);
      figure.pose(robot.joints);
      trail.extend(robot);
      this.spots.draw(
        figure.position
          .clone()
          .setZ(2 * OFF_THE_FLOOR)
          .sub(this.marks.position),
      );
      const [levels, glows] = [new Map(robot.lit), new Map(robot.glows)];
      for (const [device, fitting] of figure.fittings.entries())
        fitting.show(levels.get(device) ?? 0, glows.get(device));
      this.drawVectors(figure, robot);
      if (showsBeams.value) this.drawBeams(figure, robot);
    }
    for (const [index, [x, y, z, yaw]] of now.movers.entries())
      standAt(this.movers[index] ?? new THREE.Group(), [x, y, yaw], z);
    const way = (now.plan ?? []).map(([x, y]) => new THREE.Vector3(x, y, 2 * OFF_THE_FLOOR).sub(this.marks.position));
    this.plan.drawPath(way);
    for (const end of way.slice(-1)) this.goal.draw(end.setZ(0.05));
    if (this.root.parent) stage.redraw();
  }

  private recast(cast: Scene) {
    this.cast = cast;
    if (cast.scenery.id !== this.scenery?.scenery.id) {
      if (this.scenery) discard(this.scenery);
      this.scenery = new SceneryFigure(cast.scenery);
      this.marks.position.copy(this.scenery.floor.position);
    }
    this.movers = cast.movers.map((mover) => stack(mover.shapes));
    this.world.clear().add(this.scenery, ...this.movers);
    this.starts.clear();
    const before = this.robots;
    this.robots = new Map();
    for (const { name, model: id, start } of cast.robots) {
      const model = cast.models.find((each) => each.id === id);
      if (!model) continue;
      const known = before.get(name);
      const figure = known?.figure.model.id === id ? known.figure : new RobotFigure(model);
      const arrow = startArrow(model.reach);
      standAt(arrow, start);
      this.starts.add(arrow);
      this.robots.set(name, { figure, trail: known?.trail ?? new Trail() });
    }
    for (const [name, { figure, trail }] of before) {
      figure.removeFromParent();
      if (!this.robots.has(name)) discard(trail);
    }
    for (const { figure, trail } of this.robots.values()) {
      this.root.add(figure);
      this.trails.add(trail);
    }
  }

  private drawVectors(figure: RobotFigure, { vectors }: RobotState) {
    for (const [device, vector, color] of vectors) {
      const lines = this.vectors.get(color) ?? new Lines(color, 4);
      this.marks.add(lines);
      this.vectors.set(color, lines);
      const from = (figure.fittings[device]?.frame ?? figure)
        .getWorldPosition(new THREE.Vector3())
        .sub(this.marks.position);
      lines.draw(from, new THREE.Vector3(...vector).add(from));
    }
  }

  private drawBeams(figure: RobotFigure, { sweeps, beams }: RobotState) {
    figure.updateWorldMatrix(false, true);
    const from = (device: number, x: number, y = 0) =>
      new THREE.Vector3(x, y, 0)
        .applyMatrix4((figure.fittings[device]?.frame ?? figure).matrixWorld)
        .sub(this.marks.position);
    for (const { device, first_angle, increment, ranges } of sweeps) {
      const bytes = Uint8Array.from(atob(ranges), (character) => character.charCodeAt(0));
      for (const [beam, range] of new Float32Array(bytes.buffer).entries()) {
        const bearing = first_angle + beam * increment;
        if (range)
          this.echoes.draw(from(device, DOT_PULL * range * Math.cos(bearing), DOT_PULL * range * Math.sin(bearing)));
      }
    }
    for (const { device, length, hit } of beams) {
      (hit ? this.hits : this.misses).draw(from(device, 0), from(device, length));
      if (hit) this.hitEnds.draw(from(device, DOT_PULL * length));
    }
  }
}

export const liveShow = new LiveShow();
