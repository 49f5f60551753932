/** Opening, saving and leaving the designer. The browser keeps a draft until it is saved or thrown away. */
import { effect } from "@preact/signals";
import { ApiError, request, requestJson } from "../api/http";
import type { Catalogue, Opened, Saved } from "../api/protocol";
import { ask } from "../ui/dialogs";
import { recall, remember } from "../ui/stored";
import { complain, tell } from "../ui/toasts";
import { wantedRobot } from "../window/choices";
import { begin, changes, check, type Draft, draft, hasChanges, mistakes, opened, selection } from "./draft";
import { itemFor, nameOf } from "./items";
import { catalogue } from "./schema";

interface Kept {
  source: Opened;
  draft: Draft;
}

const keyOf = ({ folder, robot, world }: Opened) => `draft.${JSON.stringify([folder, robot.label, world.label])}`;
const warnOnLeaving = (event: Event) => event.preventDefault();

effect(() => {
  if (!opened.value) return;
  const kept: Kept | null = hasChanges.value ? { source: opened.value, draft: draft.value } : null;
  if (remember(keyOf(opened.value), kept) || !kept) return;
  addEventListener("beforeunload", warnOnLeaving);
  return () => removeEventListener("beforeunload", warnOnLeaving);
});

async function start(source: Opened) {
  catalogue.value ??= await requestJson<Catalogue>("api/design/catalogue");
  const kept = recall<Kept>(keyOf(source));
  begin(kept ? { ...kept.source, name: source.name } : source, kept?.draft);
  if (kept) tell("Your unsaved edits are back.");
}

export function openDesigner(robot?: string) {
  return requestJson<Opened>("api/design", { robot }).then(start).catch(complain);
}

/** Goes on with the draft that was open when the page was closed, if it is of the design that runs now. */
export async function resumeDesigner() {
  const query = recall<{ robot: string | null }>("designing");
  const source = query && (await requestJson<Opened>("api/design", query).catch(() => null));
  if (source && recall(keyOf(source))) await start(source).catch(complain);
}

effect(() => {
  if (opened.value) remember("designing", hasChanges.value ? { robot: opened.value.name } : null);
});

function close() {
  if (opened.value) for (const key of [keyOf(opened.value), "designing"]) remember(key, null);
  opened.value = null;
}

export async function cancel() {
  const text = "Nothing has been saved, and the robot runs as it did.";
  const answers: Array<[string, string]> = [["Discard", "Throw the changes away. This cannot be undone."]];
  if (
    !hasChanges.value ||
    (await ask({ title: "Discard your changes?", text, decline: "Keep editing", answers, destroys: true }))
  )
    close();
}

async function isSound(): Promise<boolean> {
  await check();
  const [first] = mistakes.value;
  if (first) selection.value = itemFor(first.keys)?.keys ?? selection.value;
  return !first;
}

async function askForName(source: Opened, why: string, tried?: string, problem?: string): Promise<string | undefined> {
  const value =
    tried ??
    `my_${
      nameOf(draft.value.robot)
        .replace(/^(my_|empty$)/, "")
        .replace(/[^\p{L}\p{N}_-]+/gu, "_") || "robot"
    }`;
  const reply = await ask({
    title: "Save as a new file",
    text: `${why} The new file goes in ${source.folder}`,
    input: { label: "File name", value, ending: ".yaml", problem },
    decline: "Keep editing",
    answers: [["Save", "Write the file, and put the design in the running simulation."]],
  });
  return reply?.typed;
}

/** Returns how to go on after a refusal, or null to go back to editing. */
async function wayRound(
  source: Opened,
  error: ApiError,
  tried?: string,
): Promise<{ name?: string; overwrite?: true } | null> {
  if (error.code === "changed_on_disk") {
    const reply = await ask({
      title: "The file has changed on disk",
      text: `${error.message} Either way, both versions are kept.`,
      decline: "Keep editing",
      answers: [
        ["Replace it", "Save over it. What is on disk now is first copied to a .backup file beside it."],
        ["Save as a new file", "Leave that file as it is."],
      ],
    });
    if (reply?.answer !== "Save as a new file") return reply && { overwrite: true };
  } else if (!["needs_name", "name_taken", "bad_name"].includes(error.code)) {
    throw error;
  }
  const name = await askForName(
    source,
    error.code === "needs_name" ? error.message : "",
    tried,
    tried === undefined ? undefined : error.message,
  );
  return name === undefined ? null : { name };
}

/** A world that has no file joins the robot in its own, unless that has a world already. The server has the last word. */
const lacksFile = ({ robot, world }: Opened, edited: Partial<Draft>) => !robot.file && (edited.robot || !world.file);

let isSaving = false;

export async function save(asNew = false) {
  const source = opened.value;
  if (!source || isSaving) return;
  isSaving = true;
  try {
    if (await isSound()) await saveUntilDone(source, asNew);
  } catch (error) {
    complain(new Error(`Not saved, and your edits are kept. ${(error as Error).message}`));
  } finally {
    isSaving = false;
  }
}

async function saveUntilDone(source: Opened, asNew: boolean) {
  const versions = { robot: source.robot.version, world: source.world.version };
  let way: { name?: string } | null = {};
  if (asNew || lacksFile(source, changes.value)) {
    const name = await askForName(source, source.robot.file ? "" : `${source.robot.label} is never overwritten.`);
    way = name === undefined ? null : { name };
  }
  while (way) {
    const edited = { ...changes.value, ...(asNew ? { robot: draft.value.robot } : {}) };
    if (way.name && edited.robot?.name === "empty")
      edited.robot = { ...edited.robot, name: way.name.replace(/\.ya?ml$/i, "") };
    try {
      const saved = await requestJson<Saved>(
        "api/design/save",
        { robot: source.name },
        { ...edited, versions, ...way },
      );
      wantedRobot.value = saved.name;
      close();
      const files = saved.files.map((file) => file.split("/").at(-1)).join(" and ");
      if (files) tell(`Saved ${files}. To run it again: ${saved.command}`);
      for (const warning of saved.warnings) tell(warning, true);
      return;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      way = await wayRound(source, error, way.name);
    }
  }
}

export async function download(format: "design" | "urdf") {
  try {
    if (!(await isSound())) throw new Error("Correct the mistakes first.");
    const response = await request("api/design/download", { robot: opened.value?.name, format }, draft.value);
    const href = URL.createObjectURL(await response.blob());
    const name = response.headers.get("Content-Disposition")?.split('"')[1];
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  } catch (error) {
    complain(error as Error);
  }
}
