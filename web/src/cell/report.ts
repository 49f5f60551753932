/** The cell controller's report, and the three things that the page may ask of it. */
import { computed } from "@preact/signals";
import { scene, state } from "../api/connection";
import { requestJson } from "../api/http";
import { complain, tell } from "../ui/toasts";

type Order = { command: string } | { speed: number } | { feeder: { running?: boolean; period?: number } };

const ROBOTS_REFUSAL = /^(Failed|Cannot|Error|File not found|could not|Command is not allowed)/;

export const report = computed(() => state.value?.cell ?? null);

/** The first robot that has an arm's controller. */
export const arm = computed(() => {
  for (const [index, robot] of (scene.value?.robots ?? []).entries()) {
    const model = scene.value?.models.find((each) => each.id === robot.model);
    if (model?.arm) return { ...model.arm, robot: robot.name, index, devices: model.devices };
  }
  return null;
});

export const isRefusal = (reply: string) => ROBOTS_REFUSAL.test(reply);

export async function order(body: Order) {
  const answer = await requestJson<{ reply: string | null }>("api/cell", undefined, body).catch(complain);
  if (answer?.reply && isRefusal(answer.reply)) tell(answer.reply, true);
}
