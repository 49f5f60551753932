/** What the designer's buttons do to what the draft has already. */
import { ask } from "../ui/dialogs";
import { capital } from "../ui/format";
import type { MenuEntry } from "../ui/Menu";
import { asSettings, fold, type Keys, plainNumber, type Settings, withValue } from "./content";
import { change, draft, read, selection } from "./draft";
import { duplicated, without } from "./edits";
import { itemFor, listOf, nameOf } from "./items";
import { undersideOfShape } from "./measures";
import { catalogue } from "./schema";

const TEMPLATE_LABELS: Record<string, string> = { arm: "Robot Arm", ur5e: "UR5e" };

/** Once the change is drawn, so that the keyboard can go on from there. */
export function focusOn(selector: string) {
  setTimeout(() => {
    const element = document.querySelector<HTMLElement>(selector);
    element?.focus();
    if (element instanceof HTMLInputElement) element.select();
  });
}

export const isListItem = (keys: Keys) => keys.length === 3;

export function duplicate(mirror: boolean) {
  if (!isListItem(selection.value)) return;
  const [next, select] = duplicated(draft.value, selection.value, mirror);
  change(next, { select });
}

export async function remove() {
  const keys = selection.value;
  if (!isListItem(keys)) return;
  const { next, losses, select } = without(draft.value, keys);
  const reply = await ask({
    title: `Delete ${itemFor(keys)?.label}?`,
    text: losses.length ? "These go with it:" : "Nothing else goes with it.",
    list: losses,
    decline: "Keep",
    answers: [["Delete", "Remove it from the design. Undo brings it back."]],
    destroys: true,
  });
  if (!reply) return;
  change(next, { select });
  focusOn(".tree [aria-selected=true]");
}

export function templateMenu(): MenuEntry[] {
  const byUse = Object.entries(catalogue.value?.templates ?? {}).toSorted(
    ([one], [other]) => Number(one !== "rover") - Number(other !== "rover"),
  );
  return byUse.map(([name, robot]) => {
    const label = TEMPLATE_LABELS[name] ?? capital(name);
    const parts = listOf({ robot: robot as Settings, world: {} }, "robot", "parts").map(nameOf);
    return {
      label,
      tip: `Start again from this robot, which has: ${parts.join(", ")}. The world stays.`,
      async choose() {
        const text =
          "It takes the place of every part and device. The world stays as it is, and Save will ask for a new file's name.";
        const answers: Array<[string, string]> = [["Replace", "Replace the robot. Undo brings it back."]];
        if (!(await ask({ title: `Start from ${label}?`, text, decline: "Keep", answers }))) return;
        change({ ...draft.value, robot: robot as Settings, template: name }, { select: ["robot"] });
      },
    };
  });
}

/** Puts a shape's centre, or the middle of its underside, on its part's joint. */
export function alignShape(keys: Keys, anchor: "centre" | "bottom") {
  const shape = withValue(asSettings(read(keys)), ["offset"], undefined);
  const lift = anchor === "bottom" ? { offset: ["0", "0", plainNumber(undersideOfShape(shape), 2)] } : {};
  change(withValue(draft.value, keys, { ...shape, ...(fold(shape.type) === "mesh" ? { anchor } : lift) }));
}
