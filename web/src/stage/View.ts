import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { OVERLAY } from "./drawing";
import type { RobotFigure } from "./RobotFigure";
import type { SceneryFigure } from "./SceneryFigure";

export const VIEW_MODES = [
  [
    "orbit",
    "Orbit",
    "Look from anywhere. Left drag or W, A, S and D orbit, right drag pans, the wheel or + and - zoom.",
  ],
  ["follow", "Follow", "Ride along behind the robot. You can still orbit and zoom."],
  ["top", "Top", "Look straight down, with +X to the right. Drag to pan, and zoom with the wheel."],
  ["eye", "Robot's eye", "Look through the robot's first camera, or ahead if it has none."],
] as const;
export type ViewMode = (typeof VIEW_MODES)[number][0];

/** What views look at. */
export interface Show {
  root: THREE.Object3D;
  subject?: RobotFigure;
  scenery?: SceneryFigure;
  /** Whether it aims its views itself, with `frame`. */
  aims?: boolean;
}

const FIELD_OF_VIEW = 42;
const FROM_THE_FRONT = new THREE.Vector3(0.7, 0.55, 0.5);
const KEY_TURN = 0.1;
const KEY_ZOOM = 0.85;
const KEY_PAN = 30;
const KEYS: Record<string, [number, number]> = { a: [1, 0], d: [-1, 0], w: [0, 1], s: [0, -1] };
/** A device looks along +X with +Z up, and a camera along -Z with +Y up. */
const DEVICE_FROM_CAMERA = new THREE.Matrix4().set(0, 0, -1, 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 1);

/** One camera, and the mouse and keys that move it. */
export class View {
  /** Is told which camera is in use. */
  onCamera?: (camera: THREE.Camera) => void;
  private readonly free = new THREE.PerspectiveCamera(FIELD_OF_VIEW);
  private readonly above = new THREE.OrthographicCamera();
  private readonly eye = new THREE.PerspectiveCamera();
  private readonly orbiting: OrbitControls;
  private readonly panning: OrbitControls;
  mode: ViewMode = "orbit";
  private aimedFor?: ViewMode;
  private followed?: THREE.Matrix4;
  private topSpan = new THREE.Vector2(1, 1);

  constructor(
    readonly element: HTMLElement,
    readonly redraw: () => void,
  ) {
    this.free.position.copy(FROM_THE_FRONT);
    this.above.up.set(0, 1, 0);
    this.orbiting = new OrbitControls(this.free, element);
    this.panning = new OrbitControls(this.above, element);
    Object.assign(this.orbiting, { maxPolarAngle: 0.53 * Math.PI, minDistance: 0.03, screenSpacePanning: true });
    Object.assign(this.panning, { enableRotate: false, zoomToCursor: true });
    this.panning.mouseButtons.LEFT = THREE.MOUSE.PAN;
    this.panning.touches.ONE = THREE.TOUCH.PAN;
    for (const camera of [this.free, this.above]) camera.layers.enable(OVERLAY);
    for (const controls of [this.orbiting, this.panning]) controls.addEventListener("change", redraw);
    element.addEventListener("keydown", (event) => this.steer(event));
  }

  get camera(): THREE.Camera {
    return this.mode === "top" ? this.above : this.mode === "eye" ? this.eye : this.free;
  }

  get isEye(): boolean {
    return this.mode === "eye";
  }

  setMode(mode: ViewMode) {
    this.mode = mode;
    this.onCamera?.(this.camera);
    this.allowDragging(true);
    this.redraw();
  }

  allowDragging(allowed: boolean) {
    this.orbiting.enabled = allowed && this.camera === this.free;
    this.panning.enabled = allowed && this.camera === this.above;
  }

  dispose() {
    this.orbiting.dispose();
    this.panning.dispose();
  }

  /** Looks at a sphere, from the side that it looks from now. */
  frame(sphere: THREE.Sphere) {
    const away = this.free.position
      .clone()
      .sub(this.orbiting.target)
      .setLength(4 * sphere.radius);
    aim(this.orbiting, sphere.center, away);
    this.lookDown(sphere.center, 3 * sphere.radius, 3 * sphere.radius);
  }

  rayAt(event: MouseEvent): THREE.Raycaster {
    const box = this.element.getBoundingClientRect();
    const at = new THREE.Vector2((event.clientX - box.left) / box.width, (box.bottom - event.clientY) / box.height);
    const caster = new THREE.Raycaster();
    caster.setFromCamera(at.multiplyScalar(2).subScalar(1), this.camera);
    return caster;
  }

  /** Brings the camera up to date, just before it is drawn from. */
  prepare(show: Show, aspect: number) {
    show.subject?.updateWorldMatrix(true, true);
    if (this.aimedFor !== this.mode && show.scenery && !show.aims) this.aimAfresh(show, show.scenery);
    if (this.mode === "follow" && show.subject) this.follow(show.subject);
    const extent = Math.hypot(...(show.scenery?.scenery.floor.size ?? [10]));
    const distance = this.orbiting.getDistance();
    const fov = FIELD_OF_VIEW * THREE.MathUtils.clamp(1 / aspect, 1, 1.6);
    Object.assign(this.free, { aspect, fov, near: distance / 60, far: 4 * distance + 2 * extent });
    const half = Math.max(this.topSpan.y, this.topSpan.x / aspect) / 2;
    Object.assign(this.above, { left: -half * aspect, right: half * aspect, top: half, bottom: -half, far: 110 });
    Object.assign(this.eye, { aspect, near: 0.01, far: 2 * extent + 10 });
    if (this.isEye && show.subject) this.lookThrough(show.subject, aspect);
    for (const camera of [this.free, this.above, this.eye]) camera.updateProjectionMatrix();
    show.scenery?.openTowards(this.camera === this.free ? this.free.position : null);
  }

  private aimAfresh({ subject }: Show, { scenery: { floor, fixtures } }: SceneryFigure) {
    const reach = subject?.model.reach ?? 0.5;
    const [x, y, yaw] = floor.pose;
    const middle = new THREE.Vector3(0, 0, reach / 3).add(subject?.position ?? new THREE.Vector3(x, y, 0));
    if (this.mode === "top") {
      const [along, across] = [Math.abs(Math.cos(yaw)), Math.abs(Math.sin(yaw))];
      const [length, width] = floor.size.map((side) => 1.12 * side) as [number, number];
      this.lookDown(new THREE.Vector3(x, y, 0), along * length + across * width, across * length + along * width);
    } else if (this.mode === "follow") {
      const behind = new THREE.Vector3(-5.5, 0, 2.4).multiplyScalar(reach);
      aim(this.orbiting, middle, behind.applyQuaternion(subject?.quaternion ?? new THREE.Quaternion()));
    } else if (this.mode === "orbit") {
      const furthest = subject?.model.top_speeds.some(Boolean) ? 16 : 4;
      const distance = THREE.MathUtils.clamp(0.55 * Math.max(...floor.size), 4 * reach, furthest * reach);
      const height = fixtures.some(({ shape }) => shape.type === "map") ? 3 : 0.46; // A map's walls are not cut away.
      aim(this.orbiting, middle, new THREE.Vector3(-0.62, -0.66, height).setLength(distance));
    }
    this.aimedFor = this.mode;
    this.followed = undefined;
  }

  private lookDown(centre: THREE.Vector3, length: number, width: number) {
    this.topSpan.set(length, width);
    this.above.zoom = 1;
    aim(this.panning, centre.clone().setZ(0), new THREE.Vector3(0, 0, 100));
  }

  private follow(subject: RobotFigure) {
    if (this.followed && !this.followed.equals(subject.matrixWorld)) {
      const motion = subject.matrixWorld.clone().multiply(this.followed.invert());
      this.free.position.applyMatrix4(motion);
      this.free.lookAt(this.orbiting.target.applyMatrix4(motion));
    }
    this.followed = subject.matrixWorld.clone();
  }

  /** It sees no less than the robot's camera does, and more along one side if its shape is another. */
  private lookThrough(subject: RobotFigure, aspect: number) {
    const camera = subject.fittings.find((fitting) => fitting.device.view);
    const [across, down] = camera?.device.view ?? [1.2, 0.9];
    const raised = new THREE.Matrix4().makeTranslation(0, 0, camera ? 0 : subject.model.reach / 2);
    const pose = (camera?.frame ?? subject).matrixWorld.clone().multiply(raised).multiply(DEVICE_FROM_CAMERA);
    pose.decompose(this.eye.position, this.eye.quaternion, this.eye.scale);
    this.eye.fov = THREE.MathUtils.radToDeg(Math.max(down, 2 * Math.atan(Math.tan(across / 2) / aspect)));
  }

  private steer(event: KeyboardEvent) {
    const controls = [this.orbiting, this.panning].find((each) => each.enabled);
    const way = KEYS[event.key.toLowerCase()];
    if (!controls || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "+" || event.key === "=") controls.dollyIn(KEY_ZOOM);
    else if (event.key === "-") controls.dollyOut(KEY_ZOOM);
    else if (way && (event.shiftKey || controls === this.panning)) controls.pan(KEY_PAN * way[0], KEY_PAN * way[1]);
    else if (way) {
      controls.rotateLeft(KEY_TURN * way[0]);
      controls.rotateUp(KEY_TURN * way[1]);
    }
  }
}

function aim(controls: OrbitControls, target: THREE.Vector3, away: THREE.Vector3) {
  controls.target.copy(target);
  controls.object.position.copy(target).add(away);
  controls.update();
}
