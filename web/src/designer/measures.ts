/** Sizes that placing things needs, in millimetres. */
import * as THREE from "three";
import type { Shape } from "../api/protocol";
import { RobotFigure } from "../stage/RobotFigure";
import { solid, type Vector } from "../stage/solids";
import { DEGREES } from "../ui/format";
import { asList, fold, type Settings } from "./content";
import { preview } from "./draft";
import { inBareUnits } from "./schema";

const bounds = (shape: Shape) => new THREE.Box3().setFromObject(solid(shape), true);

/** How high a part's joint is above the floor, with every joint at 0. */
export function heightOfPart(name: string): number {
  const model = preview.value?.model;
  const frame = model && new RobotFigure(model).frames.find(({ link }) => link.name === name);
  return 1000 * (frame?.moved.getWorldPosition(new THREE.Vector3()).z ?? 0);
}

/** How far a part's shapes reach above its joint. */
export function topOfPart(name: string): number {
  const shapes = preview.value?.model?.links.find((link) => link.name === name)?.shapes ?? [];
  return (
    1000 *
    Math.max(0, ...shapes.map((shape) => (shape.data ? shape.position[2] + shape.size[2] / 2 : bounds(shape).max.z)))
  );
}

/** How far below its centre a shape that is no mesh reaches, as it is turned. */
export function undersideOfShape(shape: Settings): number {
  const type = fold(shape.type) as Shape["type"];
  const extents =
    type === "box" ? asList(shape.size) : [shape.diameter, shape.diameter, shape.length ?? shape.diameter];
  const size = [0, 1, 2].map((axis) => inBareUnits(extents[axis], "mm")) as Vector;
  const rotation = [0, 1, 2].map((axis) => inBareUnits(asList(shape.rotation)[axis], "deg") / DEGREES) as Vector;
  return type === "mesh" ? 0 : -bounds({ type, size, rotation, position: [0, 0, 0], color: "white", data: null }).min.z;
}
