/** Opening, saving and leaving the designer. */
import { ApiError, request, requestJson } from "../api/http";
import type { Catalogue, Opened, Saved } from "../api/protocol";
import { ask } from "../ui/dialogs";
import { clearToasts, complain, tell } from "../ui/toasts";
import { wantedRobot } from "../window/choices";
import { begin, changes, check, type Draft, draft, hasChanges, mistakes, opened, selection } from "./draft";
import { itemFor, nameOf } from "./items";
import { adoptDraft, draftBeforeReload } from "./keeping";
import { catalogue } from "./schema";

async function start(source: Opened, onlyToResume = false) {
  catalogue.value ??= await requestJson<Catalogue>("api/design/catalogue");
  const kept = await adoptDraft(source);
  if (!kept && onlyToResume) return;
  clearToasts();
  begin(kept ? { ...kept.source, name: source.name } : source, kept?.draft);
  if (kept) tell("Your unsaved edits are back.");
}

export function openDesigner(robot?: string) {
  return requestJson<Opened>("api/design", { robot }).then(start).catch(complain);
}

/** Goes on with the draft that was open before a reload, if it is of the design that runs now. */
export async function resumeDesigner() {
  const kept = draftBeforeReload();
  const source = kept && (await requestJson<Opened>("api/design", { robot: kept.source.name }).catch(() => null));
  if (source) await start(source, true).catch(complain);
}

function close() {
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
    if (await isSound()) await saveUntilDone(source, asNew || Boolean(draft.value.template));
  } catch (error) {
    complain(
      new Error(`Not saved, and your edits are kept. ${(error as Error).message} Download can take a copy away.`),
    );
  } finally {
    isSaving = false;
  }
}

async function saveUntilDone(source: Opened, asNew: boolean) {
  const versions = { robot: source.robot.version, world: source.world.version };
  let way: { name?: string } | null = {};
  if (asNew || lacksFile(source, changes.value)) {
    const name = await askForName(
      source,
      source.robot.file
        ? ""
        : `Save never writes over a template, a URDF or a read-only file, such as ${source.robot.label}.`,
    );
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
        { ...edited, versions, template: draft.value.template, ...way },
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
