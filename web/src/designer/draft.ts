/** The copy that is being edited, its history, and what the server makes of it. */
import { batch, computed, effect, signal } from "@preact/signals";
import { status } from "../api/connection";
import { type ApiError, requestJson } from "../api/http";
import type { Note, Opened, Preview } from "../api/protocol";
import { areSame, type Keys, type Settings, startsWith, type Value, valueAt, withValue } from "./content";

/** A robot that was started again from a `template` is another robot, and so gets another file. */
export type Draft = { robot: Settings; world: Settings; template?: string };
interface Moment {
  draft: Draft;
  selection: Keys;
}

const SECTIONS = ["robot", "world"] as const;
const CHECK_DELAY_MS = 60;
const MOST_UNDOS = 500;

/** What the designer was opened on, or null while it is closed. */
export const opened = signal<Opened | null>(null);
export const draft = signal<Draft>({ robot: {}, world: {} });
export const selection = signal<Keys>(["robot"]);
export const past = signal<Moment[]>([]);
export const future = signal<Moment[]>([]);
/** The last that could be drawn of each half, with the latest notes. */
export const preview = signal<Preview | null>(null);
/** Whether the preview shows an earlier draft, because this one has a mistake in it. */
export const isBehind = signal(false);
/** A name that has been typed, and cannot be taken. */
export const refusedName = signal<Note | null>(null);

export const mistakes = computed(() => [
  ...(refusedName.value ? [refusedName.value] : []),
  ...(preview.value?.mistakes ?? []),
]);
export const hints = computed(() => preview.value?.hints ?? []);
export const notesUnder = (notes: Note[], keys: Keys) => notes.filter((note) => startsWith(note.keys, keys));

/** The sections that differ from their files. */
export const changes = computed((): Partial<Draft> => {
  const changed = SECTIONS.filter((kind) => !areSame(draft.value[kind], opened.value?.[kind].content));
  return Object.fromEntries(changed.map((kind) => [kind, draft.value[kind]]));
});
export const hasChanges = computed(() => Object.keys(changes.value).length > 0);

let lastGesture: unknown;

export function begin(source: Opened, from?: Draft) {
  batch(() => {
    draft.value = from ?? ({ robot: source.robot.content, world: source.world.content } as Draft);
    selection.value = ["robot"];
    past.value = future.value = [];
    preview.value = refusedName.value = null;
    opened.value = source;
  });
}

/** Makes a change that can be undone. Changes in a row with the same gesture, such as typing, are undone as one. */
export function change(next: Draft, options: { select?: Keys; gesture?: unknown } = {}) {
  if (areSame(next, draft.value)) return;
  batch(() => {
    if (options.gesture === undefined || options.gesture !== lastGesture) {
      past.value = [...past.value.slice(-MOST_UNDOS), { draft: draft.value, selection: selection.value }];
    }
    lastGesture = options.gesture;
    future.value = [];
    draft.value = next;
    selection.value = options.select ?? selection.value;
  });
}

export const read = (keys: Keys) => valueAt(draft.value, keys);
export const write = (keys: Keys, value: Value | undefined, gesture?: unknown) =>
  change(withValue(draft.value, keys, value), { gesture });

function travel(from: typeof past, to: typeof past) {
  const moment = from.value.at(-1);
  if (!moment) return;
  batch(() => {
    to.value = [...to.value, { draft: draft.value, selection: selection.value }];
    from.value = from.value.slice(0, -1);
    draft.value = moment.draft;
    selection.value = moment.selection;
    refusedName.value = null;
    lastGesture = undefined;
  });
}

export const undo = () => travel(past, future);
export const redo = () => travel(future, past);

let checking = Promise.resolve();
let checked: Draft | undefined;

/** Resolves once the preview is that of the present draft. One check runs at a time. */
export function check(): Promise<void> {
  checking = checking.then(async () => {
    const asked = draft.value;
    if (!opened.value || (asked === checked && preview.value)) return;
    try {
      const answer = await requestJson<Preview>("api/design/check", { robot: opened.value.name }, asked);
      const before = preview.value;
      const world =
        answer.scenery || !before
          ? {}
          : {
              scenery: before.scenery,
              start: before.start,
              starts: before.starts,
              place: before.place,
              movers: before.movers,
            };
      const robot = answer.model || !before ? {} : { model: before.model, wires: before.wires };
      checked = asked;
      preview.value = { ...answer, ...robot, ...world };
      isBehind.value = !answer.model || !answer.scenery;
    } catch (error) {
      const { code, message } = error as ApiError;
      const nothing = {
        model: null,
        scenery: null,
        start: null,
        starts: [],
        place: null,
        wires: [],
        movers: [],
        hints: [],
      };
      if (!["unreachable", "shutting_down"].includes(code))
        preview.value = { ...(preview.value ?? nothing), mistakes: [{ keys: [], message }] };
    }
  });
  return checking;
}

effect(() => {
  if (!opened.value || !draft.value || status.value !== "open") return;
  const timer = setTimeout(check, CHECK_DELAY_MS);
  return () => clearTimeout(timer);
});
