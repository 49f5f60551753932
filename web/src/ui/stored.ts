/** What the browser keeps between visits. It may refuse, as in a private window or when it is full. */
import { effect, type Signal, signal } from "@preact/signals";

type Shelf = "localStorage" | "sessionStorage";

export function recall<Value>(key: string, shelf: Shelf = "localStorage"): Value | null {
  try {
    return JSON.parse(window[shelf].getItem(`vrobot.${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** Keeps a value, or forgets it for null. Returns whether that worked. */
export function remember(key: string, value: unknown, shelf: Shelf = "localStorage"): boolean {
  try {
    if (value === null) window[shelf].removeItem(`vrobot.${key}`);
    else window[shelf].setItem(`vrobot.${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

export function keysStored(prefix: string): string[] {
  try {
    return Object.keys(localStorage).flatMap((key) =>
      key.startsWith(`vrobot.${prefix}`) ? [key.slice("vrobot.".length)] : [],
    );
  } catch {
    return [];
  }
}

export function storedSignal<Value>(key: string, usual: Value): Signal<Value> {
  const kept = signal(recall<Value>(key) ?? usual);
  effect(() => void remember(key, kept.value === usual ? null : kept.value));
  return kept;
}
