import type { Note } from "../api/protocol";
import { capital, inWords } from "../ui/format";
import { hints, mistakes, selection } from "./draft";
import { itemFor } from "./items";

const KINDS = [
  ["mistake", mistakes],
  ["hint", hints],
] as const;

/** The loader words its advice for a file. Here it is for a form. */
function sentence({ message }: Note): string {
  const forAForm = message
    .replaceAll("`", "")
    .replace(/^expected a finite number, not ''/, "it needs a number")
    .replace(
      /\b(?:write|set|add) ([a-z_]+): /gi,
      (all, key) => `${/^[A-Z]/.test(all) ? "Set" : "set"} ${inWords(key)} to `,
    )
    .replace(/\[\[(\S+), (\S+)\], \[(\S+), (\S+)\]\]/, "$1 for $2, and $3 for $4")
    .replace(/(?<=^|\s)[a-z]+(_[a-z]+)+(?=[\s,.:]|$)(?!\.\w)/g, (key) =>
      /^(cmd_vel|joint_commands)$/.test(key) ? key : inWords(key),
    );
  return /^[a-z]+ /.test(forAForm) ? capital(forAForm) : forAForm;
}

/** The mistakes and hints that belong at one place in a form. */
export function NotesAt({ belongs }: { belongs(note: Note): boolean }) {
  return KINDS.map(([kind, notes]) =>
    notes.value.filter(belongs).map((note) => (
      <p key={note.message} class={`note ${kind}`} role={kind === "mistake" ? "alert" : "note"}>
        {sentence(note)}
      </p>
    )),
  );
}

/** All of them, each leading to its place. */
export function Problems() {
  if (mistakes.value.length + hints.value.length === 0) return null;
  return (
    <ul class="problems" aria-label="Mistakes and hints">
      {KINDS.map(([kind, notes]) =>
        notes.value.map((note) => {
          const item = itemFor(note.keys);
          const tip = `${sentence(note)}\n${kind === "mistake" ? "A mistake blocks Save." : "A hint does not block Save."} Click to go there.`;
          return (
            <li key={`${note.keys} ${note.message}`}>
              <button
                type="button"
                class={`note ${kind}`}
                data-tip={tip}
                onClick={() => (selection.value = item?.keys ?? selection.value)}
              >
                <b>{item?.label}</b> {sentence(note)}
              </button>
            </li>
          );
        }),
      )}
    </ul>
  );
}
