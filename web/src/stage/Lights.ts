import * as THREE from "three";
import type { Lighting } from "../api/protocol";

/** A camera's shades are shares of the colour as it is stored, and three.js adds up light before its gamma. */
const intensity = (share: number) => Math.PI * Math.max(share, 0) ** 2.2;

function directional(towards: number[], strength: number) {
  const light = new THREE.DirectionalLight("white", strength);
  light.position.fromArray(towards);
  return light;
}

/** The world's own lights, or else some that flatter a robot. */
export class Lights extends THREE.Group {
  private shown = "";

  follow(lighting?: Lighting) {
    const { ambient = 0, lights = null } = lighting ?? {};
    if (this.shown === JSON.stringify([ambient, lights])) return;
    this.shown = JSON.stringify([ambient, lights]);
    this.clear();
    if (!lights) {
      const sky = new THREE.HemisphereLight("white", "#c3c8d1", 1.8);
      this.add(directional([-0.35, -0.7, 1], 1.35), directional([0.9, 0.3, 0.2], 0.45), sky);
      return;
    }
    this.add(new THREE.AmbientLight("white", intensity(ambient)));
    for (const [towards, strength] of lights)
      this.add(directional(towards, intensity(ambient + strength) - intensity(ambient)));
  }
}
