/** The cell in 3D, and the points that its flat drawings are made from. */
import { computed, effect } from "@preact/signals";
import * as THREE from "three";
import { state } from "../api/connection";
import { COLORS, Dots, Lines } from "../stage/drawing";
import { stage } from "../stage/Stage";
import type { Show, View } from "../stage/View";
import { liveShow, picturesChanged } from "../window/LiveShow";
import { arm, report } from "./report";

const ZONE_DASHES = 48;

/** In the world. The links follow from the joints alone; the tool's point and path are as the robot reports them. */
export const geometry = computed(() => {
  const now = report.value;
  const figure = picturesChanged.value && liveShow.robots.get(arm.value?.robot ?? "")?.figure;
  const base = figure && arm.value && figure.fittings[arm.value.controller]?.frame;
  if (!figure || !base || !arm.value || !now) return null;
  figure.updateWorldMatrix(true, true);
  const placeOf = (thing: THREE.Object3D) => new THREE.Vector3().setFromMatrixPosition(thing.matrixWorld);
  const reported = (point: number[]) => new THREE.Vector3().fromArray(point).applyMatrix4(base.matrixWorld);
  const links = [];
  for (let frame = figure.frames[arm.value.tool]; frame; frame = figure.frames[frame.link.parent])
    links.unshift(placeOf(frame.moved));
  const tool = now.tool_pose.length ? reported(now.tool_pose) : null;
  return { base: placeOf(base), links, tool, path: [...now.tool_path.map(reported), ...(tool ? [tool] : [])] };
});

class CellShow implements Show {
  readonly root = new THREE.Group();
  readonly aims = true;
  private readonly path = new Lines(COLORS.trail, 2);
  private readonly tool = new Dots(COLORS.turns, 11);
  private readonly zone = new Lines(COLORS.start, 2);
  private drawn = "";

  get scenery() {
    return liveShow.scenery;
  }

  /** Takes the running simulation's figures for its own. */
  start(): () => void {
    Object.assign(this.tool.material, { depthTest: false, transparent: true });
    liveShow.hideGuides();
    this.root.add(liveShow.root, this.path, this.tool, this.zone);
    return effect(() => this.update());
  }

  private update() {
    const { base, tool, path } = geometry.value ?? {};
    const radius = report.value?.remote ? 0 : (arm.value?.safety_zone ?? 0);
    const picture = JSON.stringify([base, tool, radius, state.value?.robots]);
    if (!base || !path || picture === this.drawn) return;
    this.drawn = picture;
    for (const mark of [this.path, this.tool, this.zone]) mark.wipe();
    this.path.drawPath(path);
    if (tool) this.tool.draw(tool);
    const onRim = (dashes: number) => {
      const angle = (2 * Math.PI * dashes) / ZONE_DASHES;
      return new THREE.Vector3(base.x + radius * Math.cos(angle), base.y + radius * Math.sin(angle), 0.003);
    };
    for (let dash = 0; radius && dash < ZONE_DASHES; dash++) this.zone.draw(onRim(dash), onRim(dash + 0.6));
    stage.redraw();
  }
}

export const cellShow = new CellShow();

export function lookAtTheCell(view: View) {
  view.frame(new THREE.Sphere(new THREE.Vector3(0.2, -0.05, 0.22), 0.48));
  return cellShow.start();
}
