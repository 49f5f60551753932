import { useId, useRef } from "preact/hooks";
import { Icon, type IconName } from "./Icon";

export interface MenuEntry {
  label: string;
  tip: string;
  choose(): unknown;
}

interface Props {
  label: string;
  tip: string;
  icon: IconName;
  /** Entries, under headings that may be empty. */
  groups: Array<[heading: string, entries: MenuEntry[]]>;
}

const STEPS: Record<string, number> = { ArrowDown: 1, ArrowUp: -1 };

/** The browser closes a popover on Escape and on a click outside, and gives the focus back. */
export function Menu({ label, tip, icon, groups }: Props) {
  const id = useId();
  const button = useRef<HTMLButtonElement>(null);
  const menu = useRef<HTMLDivElement>(null);

  const place = () => {
    const box = button.current?.getBoundingClientRect();
    if (box && menu.current) Object.assign(menu.current.style, { top: `${box.bottom + 4}px`, left: `${box.left}px` });
  };
  const move = (event: KeyboardEvent) => {
    const items = [...(menu.current?.querySelectorAll("button") ?? [])];
    const step = STEPS[event.key];
    if (!step) return;
    event.preventDefault();
    items.at((items.indexOf(event.target as HTMLButtonElement) + step) % items.length)?.focus();
  };

  return (
    <>
      <button
        ref={button}
        type="button"
        class="button"
        popovertarget={id}
        aria-haspopup="menu"
        aria-label={label}
        data-tip={tip}
        onClick={place}
      >
        <Icon name={icon} />
        {label}
        <Icon name="down" />
      </button>
      <div ref={menu} id={id} class="menu" popover="auto" role="menu" aria-label={label} onKeyDown={move}>
        {groups.map(([heading, entries], group) => (
          <fieldset key={heading} aria-label={heading || label}>
            {heading && <h2>{heading}</h2>}
            {entries.map((entry, index) => (
              <button
                key={entry.label}
                type="button"
                role="menuitem"
                autofocus={group + index === 0}
                data-tip={entry.tip}
                onClick={() => {
                  menu.current?.hidePopover();
                  entry.choose();
                }}
              >
                {entry.label}
              </button>
            ))}
          </fieldset>
        ))}
      </div>
    </>
  );
}
