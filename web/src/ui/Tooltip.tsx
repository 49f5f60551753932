import { useEffect, useRef } from "preact/hooks";

const DELAY_MS = 350;
const GAP = 8;

/** Shows the `data-tip` of whatever the pointer rests on, or the keyboard has reached. */
export function Tooltip() {
  const ref = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const tooltip = ref.current;
    if (!tooltip) return;
    let timer: number | undefined;
    let owner: HTMLElement | null = null;

    const hide = () => {
      clearTimeout(timer);
      tooltip.hidePopover();
    };
    const follow = (event: Event) => {
      const target = event.target as HTMLElement;
      if (event.type === "focusin" && !target.matches(":focus-visible")) return;
      const found = target.closest<HTMLElement>("[data-tip]");
      if (found === owner) return;
      owner?.querySelector("[aria-describedby]")?.removeAttribute("aria-describedby");
      owner?.removeAttribute("aria-describedby");
      hide();
      owner = found;
      if (!found) return;
      tooltip.textContent = found.dataset.tip ?? "";
      if (event.type === "focusin") target.setAttribute("aria-describedby", tooltip.id);
      timer = setTimeout(() => found.isConnected && show(tooltip, found), DELAY_MS);
    };
    const listening = new AbortController();
    const options = { signal: listening.signal, capture: true };
    for (const type of ["pointerover", "focusin"]) addEventListener(type, follow, options);
    for (const type of ["pointerdown", "keydown", "input", "wheel"]) addEventListener(type, hide, options);
    return () => listening.abort();
  }, []);

  return <div ref={ref} id="tooltip" class="tooltip" popover="manual" role="tooltip" />;
}

/** Beside a side panel or a menu, so that it covers none of the other entries. Else below, or above. */
function show(tooltip: HTMLElement, owner: HTMLElement) {
  tooltip.showPopover();
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const box = owner.getBoundingClientRect();
  const column = owner.closest("aside, .menu")?.getBoundingClientRect();
  let left = box.left + (box.width - width) / 2;
  let top = box.bottom + height + GAP < innerHeight ? box.bottom + GAP : box.top - height - GAP;
  if (column) {
    left = column.right + width + GAP < innerWidth ? column.right + GAP : column.left - width - GAP;
    top = box.top;
  }
  tooltip.style.left = `${Math.max(GAP, Math.min(left, innerWidth - width - GAP))}px`;
  tooltip.style.top = `${Math.max(GAP, Math.min(top, innerHeight - height - GAP))}px`;
}
