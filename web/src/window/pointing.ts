/** What the pointer does in the running scene: press a button, choose a robot, or send Nav2 a goal. */
import * as THREE from "three";
import { hold, state } from "../api/connection";
import type { View } from "../stage/View";
import { onClick } from "../stage/Viewport";
import { complain } from "../ui/toasts";
import { chosen, command, wantedRobot } from "./choices";
import { liveShow } from "./LiveShow";

/** A program that reads its button a few times a second should still see a quick click. */
const SHORTEST_PRESS_MS = 150;
const FLOOR = new THREE.Plane(new THREE.Vector3(0, 0, 1));

/** Holds a button down, and returns what lets it go. */
export function press(robot: string, device: string): () => void {
  const letGoAt = performance.now() + SHORTEST_PRESS_MS;
  const stop = hold("set_button", { robot, device, pressed: true }, complain);
  const letGo = () => {
    stop();
    command("set_button", { robot, device, pressed: false });
  };
  return () => void setTimeout(letGo, letGoAt - performance.now());
}

function robotUnder(view: View, event: MouseEvent) {
  const ray = view.rayAt(event);
  const found = [...liveShow.robots].flatMap(([name, { figure }]) => {
    const [hit] = view.isEye && figure === liveShow.subject ? [] : ray.intersectObject(figure);
    const device = hit && figure.fittingAt(hit.object)?.device;
    return hit ? [{ name, distance: hit.distance, button: device?.role === "button" ? device.name : undefined }] : [];
  });
  return found.sort((one, other) => one.distance - other.distance)[0];
}

export function attachPointer(view: View): undefined {
  const { element } = view;
  element.addEventListener(
    "pointerdown",
    (event) => {
      const under = event.button === 0 ? robotUnder(view, event) : undefined;
      if (!under?.button) return;
      event.stopImmediatePropagation();
      element.setPointerCapture(event.pointerId);
      element.addEventListener("lostpointercapture", press(under.name, under.button), { once: true });
    },
    { capture: true },
  );
  element.addEventListener("pointermove", (event) => {
    if (!event.buttons) element.classList.toggle("over-button", Boolean(robotUnder(view, event)?.button));
  });
  onClick(element, (event) => {
    const under = robotUnder(view, event);
    const place = view.rayAt(event).ray.intersectPlane(FLOOR, new THREE.Vector3());
    if (under) {
      wantedRobot.value = under.name;
    } else if (place && state.value?.plan && liveShow.subject) {
      const way = place.clone().sub(liveShow.subject.position);
      command("send_goal", { robot: chosen.value?.name, x: place.x, y: place.y, yaw: Math.atan2(way.y, way.x) });
    }
  });
}
