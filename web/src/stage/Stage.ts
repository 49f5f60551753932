import { effect } from "@preact/signals";
import * as THREE from "three";
import { restBetweenFrames } from "../api/connection";
import { theme } from "../ui/theme";
import { Lights } from "./Lights";
import { floorPaint, gridPaint, wallPaint } from "./SceneryFigure";
import { meshesLoaded } from "./solids";
import type { Show, View } from "./View";

const PALETTES = {
  light: { sky: "#e3e8ef", floor: "#f6f7f9", grid: "#cdd3dc", wall: "#f4f2ee", wallTop: "#59616d" },
  dark: { sky: "#0f1216", floor: "#2a2f38", grid: "#414855", wall: "#6b7483", wallTop: "#aab3c0" },
};
/** A processor that draws must have time left to simulate. */
const SOFTWARE_REST_MS = 70;

/** The one canvas, which all views share. It draws only when something has changed. */
class Stage {
  readonly canvas = document.createElement("canvas");
  readonly views = new Set<View>();
  readonly renderer = makeRenderer(this.canvas);
  private readonly scene = new THREE.Scene();
  private readonly lights = new Lights();
  private show?: Show;
  private isDue = false;

  constructor() {
    this.scene.add(this.lights);
    new ResizeObserver(this.redraw).observe(this.canvas);
    this.canvas.addEventListener("webglcontextrestored", this.redraw);
    effect(() => {
      const palette = PALETTES[theme.value];
      floorPaint.color.set(palette.floor);
      gridPaint.color.set(palette.grid);
      this.redraw();
    });
    meshesLoaded.subscribe(this.redraw);
  }

  present(show: Show) {
    this.show?.root.removeFromParent();
    this.show = show;
    this.scene.add(show.root);
    this.redraw();
  }

  readonly redraw = () => {
    if (this.isDue) return;
    this.isDue = true;
    requestAnimationFrame(() => {
      this.isDue = false;
      this.draw();
    });
  };

  private draw() {
    const { renderer, show } = this;
    const whole = this.canvas.getBoundingClientRect();
    if (!renderer || !show || !whole.width) return;
    if (!renderer.getSize(new THREE.Vector2()).equals(new THREE.Vector2(whole.width, whole.height))) {
      renderer.setSize(whole.width, whole.height, false);
    }
    const lighting = show.scenery?.scenery.lighting;
    this.lights.follow(lighting);
    this.scene.background = new THREE.Color(lighting?.background ?? PALETTES[theme.value].sky);
    for (const view of this.views) {
      const { left, bottom, width, height } = view.element.getBoundingClientRect();
      const area = new THREE.Vector4(left - whole.left, whole.bottom - bottom, width, height);
      renderer.setViewport(area);
      renderer.setScissor(area);
      wallPaint.color.set(PALETTES[theme.value][view.mode === "top" ? "wallTop" : "wall"]);
      view.prepare(show, width / height);
      if (show.subject) show.subject.visible = !view.isEye; // A robot's own parts are invisible to its sensors.
      renderer.render(this.scene, view.camera);
    }
  }
}

function makeRenderer(canvas: HTMLCanvasElement): THREE.WebGLRenderer | null {
  const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
  if (!context) return null;
  const about = context.getExtension("WEBGL_debug_renderer_info");
  const isSoftware = /swiftshader|llvmpipe|software/i.test(
    context.getParameter(about?.UNMASKED_RENDERER_WEBGL ?? context.RENDERER),
  );
  restBetweenFrames.value = isSoftware ? SOFTWARE_REST_MS : 0;
  const renderer = new THREE.WebGLRenderer({ canvas, context });
  renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
  renderer.setScissorTest(true);
  return renderer;
}

export const stage = new Stage();
