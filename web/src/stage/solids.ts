/** The protocol's shapes as objects. Geometries and materials are shared, so that dropping an object frees nothing. */
import { signal } from "@preact/signals";
import * as THREE from "three";
import { request } from "../api/http";
import type { Shape } from "../api/protocol";

export type Vector = [number, number, number];

THREE.Object3D.DEFAULT_UP.set(0, 0, 1);

const SIDES = 48;
const MOST_MESHES_KEPT = 128;
const alongZ = (geometry: THREE.BufferGeometry) => geometry.rotateX(Math.PI / 2);
const UNIT = {
  box: new THREE.BoxGeometry(),
  sphere: new THREE.SphereGeometry(0.5, 32, 16),
  cylinder: alongZ(new THREE.CylinderGeometry(0.5, 0.5, 1, SIDES)),
  cone: alongZ(new THREE.ConeGeometry(0.5, 1, SIDES)),
};
const FLAT = new THREE.PlaneGeometry();

/** Rises whenever a mesh has arrived, and the picture is out of date. */
export const meshesLoaded = signal(0);

const materials = new Map<string, THREE.MeshLambertMaterial>();
const loaded = new Map<string, Promise<THREE.BufferGeometry>>();

function paint(color: string, options: THREE.MeshLambertMaterialParameters = {}): THREE.MeshLambertMaterial {
  const key = color + JSON.stringify(options);
  const material = materials.get(key) ?? new THREE.MeshLambertMaterial({ color, ...options });
  materials.set(key, material);
  return material;
}

export function setPose(object: THREE.Object3D, position: Vector, rotation: Vector = [0, 0, 0]) {
  object.position.set(...position);
  object.rotation.set(...rotation, "ZYX");
}

export function standAt(object: THREE.Object3D, [x, y, yaw]: Vector, z = 0) {
  setPose(object, [x, y, z], [0, 0, yaw]);
}

export function primitive(type: keyof typeof UNIT, size: Vector, look: string | THREE.Material): THREE.Mesh {
  const mesh = new THREE.Mesh(UNIT[type], typeof look === "string" ? paint(look) : look);
  mesh.scale.set(...size);
  return mesh;
}

/** A shape at its place. What is inside the group is scaled, and the group is not. */
export function solid({ type, size, color, position, rotation, data }: Shape, look?: THREE.Material): THREE.Group {
  const group = new THREE.Group();
  setPose(group, position, rotation);
  if (type === "capsule") {
    const [width, , length] = size;
    group.add(primitive("cylinder", [width, width, Math.max(length - width, 1e-6)], color));
    for (const end of [-1, 1])
      group.add(primitive("sphere", [width, width, width], color).translateZ((end * (length - width)) / 2));
  } else if (type === "mesh" || type === "map") {
    load(data ?? "", type).then(
      (geometry) => {
        const vertexColors = geometry.hasAttribute("color");
        const mesh = new THREE.Mesh(
          geometry,
          look ?? paint(vertexColors ? "white" : color, { vertexColors, flatShading: true, side: THREE.DoubleSide }),
        );
        mesh.scale.z = type === "map" ? size[2] : 1;
        group.add(mesh);
        meshesLoaded.value += 1;
      },
      () => loaded.delete(data ?? ""),
    );
  } else {
    group.add(primitive(type, size, look ?? color));
  }
  return group;
}

function load(name: string, type: "mesh" | "map"): Promise<THREE.BufferGeometry> {
  const geometry =
    loaded.get(name) ??
    request(`api/geometry/${name}`)
      .then((response) => response.arrayBuffer())
      .then((bytes) => (type === "map" ? blocks : triangles)(bytes, new DataView(bytes).getUint32(0, true)));
  loaded.delete(name);
  loaded.set(name, geometry);
  for (const [oldest, unused] of [...loaded].slice(0, -MOST_MESHES_KEPT)) {
    loaded.delete(oldest);
    unused.then(
      (each) => each.dispose(),
      () => {},
    );
  }
  return geometry;
}

function triangles(bytes: ArrayBuffer, count: number): THREE.BufferGeometry {
  const geometry = new THREE.BufferGeometry();
  geometry.setAttribute("position", new THREE.BufferAttribute(new Float32Array(bytes, 4, 9 * count), 3));
  const levels = new Uint8Array(bytes, 4 + 36 * count);
  if (levels.length) {
    const linear = Array.from({ length: 256 }, (_, level) => new THREE.Color(level << 16).r);
    const colors = new Float32Array(9 * count).map(
      (_, at) => linear[levels[3 * Math.floor(at / 9) + (at % 3)] ?? 0] ?? 0,
    );
    geometry.setAttribute("color", new THREE.BufferAttribute(colors, 3));
  }
  return geometry;
}

/** A corner's bits are its X, Y and Z. No block shows its underside. */
const BLOCK_FACES = [4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 1, 3, 7, 1, 7, 5, 3, 2, 6, 3, 6, 7, 2, 0, 4, 2, 4, 6];

function blocks(bytes: ArrayBuffer, count: number): THREE.BufferGeometry {
  const edges = new Float32Array(bytes, 4, 4 * count);
  const corners = new Float32Array(24 * count).map((_, at) => {
    const axis = at % 3;
    const isHigh = (Math.floor(at / 3) >> axis) & 1;
    return axis === 2 ? isHigh : (edges[4 * Math.floor(at / 24) + axis + 2 * isHigh] ?? 0);
  });
  const faces = new Uint32Array(30 * count).map((_, at) => 8 * Math.floor(at / 30) + (BLOCK_FACES[at % 30] ?? 0));
  const geometry = new THREE.BufferGeometry().setIndex(new THREE.BufferAttribute(faces, 1));
  return geometry.setAttribute("position", new THREE.BufferAttribute(corners, 3));
}

/** A white disc that is solid up to `core` of its radius, and fades out from there. */
export function disc(core: number): THREE.Texture {
  const side = 64;
  const pixels = new Uint8Array(4 * side * side).map((_, at) => {
    const pixel = at >> 2;
    const radius = Math.hypot((pixel % side) + 0.5 - side / 2, Math.floor(pixel / side) + 0.5 - side / 2) / (side / 2);
    return at % 4 < 3 ? 255 : 255 * (1 - THREE.MathUtils.smoothstep(radius, core, 1));
  });
  const texture = new THREE.DataTexture(pixels, side, side);
  texture.magFilter = texture.minFilter = THREE.LinearFilter;
  texture.needsUpdate = true;
  return texture;
}

const SHADE = new THREE.MeshBasicMaterial({
  color: "black",
  map: disc(0.2),
  transparent: true,
  opacity: 0.3,
  depthWrite: false,
});

/** A soft patch under a thing, which shows where it stands for far less than a real shadow costs. */
export function shade(length: number, width: number): THREE.Mesh {
  const patch = new THREE.Mesh(FLAT, SHADE);
  patch.scale.set(1.7 * length, 1.7 * width, 1);
  patch.raycast = () => {};
  return patch;
}

const RIM = new THREE.MeshBasicMaterial({ color: "black", transparent: true, opacity: 0.14, depthWrite: false });
const CIRCLE = new THREE.CircleGeometry(0.5, SIDES);

/** The same for an obstacle, which may be too long for a round patch. */
export function rim({ type, size: [length, width] }: Shape): THREE.Mesh {
  const patch = new THREE.Mesh(type === "box" ? FLAT : CIRCLE, RIM);
  patch.scale.set(length + 0.04, width + 0.04, 1);
  patch.raycast = () => {};
  return patch;
}

export function stack(shapes: Shape[]): THREE.Group {
  const [length = 0, width = 0] = shapes[0]?.size ?? [];
  return new THREE.Group().add(...shapes.map((shape) => solid(shape)), shade(length, width));
}
