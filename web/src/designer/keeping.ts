/** The browser keeps each tab's draft until it is saved or thrown away. A closed tab's draft goes to the next. */
import { effect } from "@preact/signals";
import type { Opened } from "../api/protocol";
import { keysStored, recall, remember } from "../ui/stored";
import { type Draft, draft, hasChanges, opened } from "./draft";

interface Kept {
  source: Opened;
  draft: Draft;
}

const PREFIX = "draft.";
/** They sort by age. */
const ownKey = `${PREFIX}${Date.now()}.${Math.random()}`;
/** What this tab was called before it was reloaded. */
const formerKey = recall<string>("tab", "sessionStorage");
const warnOnLeaving = (event: Event) => event.preventDefault();

// Other tabs can see this lock for as long as this one is open. There are no locks beyond loopback, without TLS.
navigator.locks?.request(ownKey, () => new Promise(() => {}));

effect(() => {
  const kept = opened.value && hasChanges.value ? { source: opened.value, draft: draft.value } : null;
  if (kept) remember("tab", ownKey, "sessionStorage");
  if (remember(ownKey, kept) || !kept) return;
  addEventListener("beforeunload", warnOnLeaving);
  return () => removeEventListener("beforeunload", warnOnLeaving);
});

const identity = ({ folder, robot, world }: Opened) => JSON.stringify([folder, robot.label, world.label]);

export const draftBeforeReload = () => (formerKey ? recall<Kept>(formerKey) : null);

/** Takes over a draft of this design: this tab's own, or else the latest that no open tab is working on. */
export async function adoptDraft(source: Opened): Promise<Kept | null> {
  const inUse = (await navigator.locks?.query())?.held?.map((lock) => lock.name) ?? [];
  const left = keysStored(PREFIX).filter((key) => !inUse.includes(key));
  for (const key of [...(formerKey ? [formerKey] : []), ...left.sort().reverse()]) {
    const kept = recall<Kept>(key);
    if (!kept || identity(kept.source) !== identity(source)) continue;
    if (!inUse.includes(key)) remember(key, null);
    return kept;
  }
  return null;
}
