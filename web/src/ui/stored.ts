/** What the browser keeps between visits. It may refuse, as in a private window or when it is full. */
import { effect, type Signal, signal } from "@preact/signals";

export function recall<Value>(key: string): Value | null {
  try {
    return JSON.parse(localStorage.getItem(`vrobot.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** Keeps a value, or forgets it for null. Returns whether that worked. */
export function remember(key: string, value: unknown): boolean {
  try {
    if (value === null) localStorage.removeItem(`vrobot.${key}`);
    else localStorage.setItem(`vrobot.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function storedSignal<Value>(key: string, usual: Value): Signal<Value> {
  const kept = signal(recall<Value>(key) ?? usual);
  effect(() => void remember(key, kept.value === usual ? null : kept.value));
  return kept;
}
