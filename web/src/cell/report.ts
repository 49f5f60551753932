/** The cell controller's report, and the three things that the page may ask of it. */
import { computed, effect } from "@preact/signals";
import { log, scene, state } from "../api/connection";
import { requestJson } from "../api/http";
import { clearToasts, complain, tell } from "../ui/toasts";

type Order = { command: string } | { speed: number } | { feeder: { running?: boolean; period?: number } };

const ROBOTS_REFUSAL = /^(Failed|Cannot|Error|File not found|could not|Command is not allowed)/;

const CLOCKS_MAY_DIFFER = 5;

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
  if ("command" in body) clearToasts();
  const answer = await requestJson<{ reply: string | null }>("api/cell", undefined, body).catch(complain);
  if (answer?.reply && isRefusal(answer.reply)) tell(answer.reply, true);
}

/** Shows new warnings, such as why a program was not loaded or has stopped. The report has its own as notices. */
export function tellWarnings(): () => void {
  const since = Date.now() / 1000 - CLOCKS_MAY_DIFFER;
  let told = 0;
  return effect(() => {
    for (const { number, clock, level, text } of log.value) {
      const { alarm, warning } = report.peek() ?? {};
      const isNews = number > told && clock > since && text !== alarm && text !== warning;
      if (isNews && level === "warning" && !text.endsWith("The cell keeps trying.")) tell(text, true);
    }
    told = log.value.at(-1)?.number ?? 0;
  });
}
