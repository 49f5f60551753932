import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../ui/Icon";
import { areSame } from "./content";
import { frameSelection } from "./DraftShow";
import { hints, mistakes, selection } from "./draft";
import { type Item, itemFor, items } from "./items";
import { Problems } from "./Notes";

const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  Home: -Infinity,
  End: Infinity,
  PageDown: 10,
  PageUp: -10,
};
const MOST_INDENTS = 8;

/** The camera comes along between the robot and the world, which differ too much in size for one view. */
function select(item: Item) {
  const travels = item.keys[0] !== selection.value[0] || item.keys[0] === "world";
  selection.value = item.keys;
  if (travels) frameSelection();
}

export function Tree() {
  const list = useRef<HTMLDivElement>(null);
  const selected = items.value.findIndex((item) => areSame(item.keys, selection.value));
  const flags = new Map(
    [hints, mistakes].flatMap((notes) =>
      notes.value.map((note) => [itemFor(note.keys), notes === hints ? "hint" : "mistake"] as const),
    ),
  );
  useLayoutEffect(() => {
    const row = list.current?.children[selected] as HTMLElement | undefined;
    row?.scrollIntoView({ block: "nearest" });
    if (list.current?.contains(document.activeElement)) row?.focus();
  }, [selected]);
  const walk = (event: KeyboardEvent) => {
    const step = STEPS[event.key];
    const next = step && items.value[Math.max(0, Math.min(selected + step, items.value.length - 1))];
    if (!next) return;
    event.preventDefault();
    select(next);
  };
  return (
    <aside class="side outline" aria-label="Design">
      <div ref={list} class="tree" role="tree" aria-label="Parts, devices and world" onKeyDown={walk}>
        {items.value.map((item, index) => (
          <button
            key={item.keys.join()}
            type="button"
            role="treeitem"
            aria-level={item.depth + 1}
            aria-selected={index === selected}
            tabIndex={index === selected ? 0 : -1}
            style={{ "--depth": Math.min(item.depth, MOST_INDENTS) }}
            onClick={() => select(item)}
          >
            <Icon name={item.icon} />
            <span>{item.label}</span>
            {flags.has(item) && <i class={`flag ${flags.get(item)}`} />}
          </button>
        ))}
      </div>
      <Problems />
    </aside>
  );
}
