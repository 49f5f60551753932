/** What the person has chosen to look at, and sending their commands. */
import { computed, signal } from "@preact/signals";
import { call, scene } from "../api/connection";
import type { ViewMode } from "../stage/View";
import { complain, tell } from "../ui/toasts";

export const showsBeams = signal(true);
export const showsTrail = signal(true);
export const showsWorld = signal(true);
export const panes = signal<Array<{ id: number; mode: ViewMode }>>([{ id: 0, mode: "orbit" }]);
export const activePane = signal(0);
export const wantedRobot = signal<string | null>(null);

/** The robot that is driven, followed and shown in the panel: the one that was asked for, or else the first. */
export const chosen = computed(() => {
  const robots = scene.value?.robots ?? [];
  const robot = robots.find((each) => each.name === wantedRobot.value) ?? robots[0];
  const model = scene.value?.models.find((each) => each.id === robot?.model);
  return robot && model ? { name: robot.name, index: robots.indexOf(robot), model } : null;
});

export function command(name: string, values: object = {}): Promise<unknown> {
  return call(name, values).then((answer) => answer.warnings.map((warning) => tell(warning, true)), complain);
}
