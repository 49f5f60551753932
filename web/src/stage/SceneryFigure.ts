import * as THREE from "three";
import type { Scenery } from "../api/protocol";
import { rim, solid, standAt } from "./solids";

const GRID_SPACING = 0.5;
const MOST_GRID_LINES = 500;
const PIECES_OF_A_LINE = 32;
const KERB = 0.04;
const PLANE = new THREE.PlaneGeometry();

export const floorPaint = new THREE.MeshBasicMaterial({
  polygonOffset: true,
  polygonOffsetFactor: 2,
  polygonOffsetUnits: 2,
});
export const gridPaint = new THREE.LineBasicMaterial();
export const wallPaint = new THREE.MeshLambertMaterial({ flatShading: true });

/** The floor, the walls and the obstacles. */
export class SceneryFigure extends THREE.Group {
  readonly floor = new THREE.Group();
  readonly obstacles: THREE.Group[] = [];
  private readonly walls: Array<[wall: THREE.Group, height: number]> = [];

  constructor(readonly scenery: Scenery) {
    super();
    const surface = new THREE.Mesh(PLANE, floorPaint);
    surface.scale.set(...scenery.floor.size, 1);
    standAt(this.floor, scenery.floor.pose);
    this.add(this.floor.add(surface));
    if (scenery.floor.grid) this.floor.add(grid(scenery.floor.size, GRID_SPACING));
    for (const { wall, pose, shape } of scenery.fixtures) {
      const fixture = new THREE.Group().add(solid(shape, wall ? wallPaint : undefined));

      standAt(fixture, pose);
      this.add(fixture);
      if (!wall) this.obstacles.push(fixture);
      if (shape.data) continue;
      if (wall) {
        this.walls.push([fixture, shape.size[2]]);
      } else {
        fixture.add(rim(shape));
      }
    }
  }

  /** Cuts each wall that stands between an eye and the floor down to a kerb, as in a doll's house. */
  openTowards(eye: THREE.Vector3 | null) {
    for (const [wall, height] of this.walls) {
      const outwards = wall.position.clone().sub(this.floor.position);
      const isInTheWay = eye !== null && outwards.dot(eye.clone().sub(wall.position)) > 0;
      wall.scale.z = isInTheWay ? Math.min(KERB / height, 1) : 1;
    }
  }
}

/** Lines every 50 mm, round a robot of this reach. */
export function fineGrid(reach: number): THREE.LineSegments {
  const side = Math.ceil(2 * reach) + 1e-6;
  return grid([side, side], GRID_SPACING / 10);
}

function grid([length, width]: [number, number], finest: number): THREE.LineSegments {
  let spacing = finest;
  while ((length + width) / spacing > MOST_GRID_LINES) spacing *= 2;
  const across = (extent: number) => {
    const count = Math.floor(extent / 2 / spacing);
    return Array.from({ length: 2 * count + 1 }, (_, index) => (index - count) * spacing);
  };
  // Some software renderers drop a line that passes behind the camera, so each is drawn in pieces.
  const pieces = (extent: number) =>
    Array.from({ length: 2 * PIECES_OF_A_LINE }, (_, end) => (Math.ceil(end / 2) / PIECES_OF_A_LINE - 0.5) * extent);
  const ends = [
    ...across(length).flatMap((x) => pieces(width).flatMap((y) => [x, y, 0])),
    ...across(width).flatMap((y) => pieces(length).flatMap((x) => [x, y, 0])),
  ];
  const lines = new THREE.LineSegments(
    new THREE.BufferGeometry().setAttribute("position", new THREE.Float32BufferAttribute(ends, 3)),
    gridPaint,
  );
  lines.raycast = () => {};
  return lines;
}
