import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { stage } from "./Stage";
import { type Show, View, type ViewMode } from "./View";

/** Puts the canvas behind its children, among which each `Pane` gets a picture of the show. */
export function Viewport({ show, children }: { show: Show; children: ComponentChildren }) {
  const backdrop = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    backdrop.current?.append(stage.canvas);
    stage.present(show);
  }, [show]);
  return (
    <main class="viewport">
      <div ref={backdrop} class="backdrop" />
      {children}
      {!stage.renderer && (
        <p class="no-picture">This browser has no WebGL 2, so it cannot draw in 3D. All else works.</p>
      )}
    </main>
  );
}

interface PaneProps {
  mode: ViewMode;
  label: string;
  /** Is given the view when it is made, and may return what to do when it goes. */
  attach?(view: View): (() => void) | undefined;
}

export function Pane({ mode, label, attach }: PaneProps) {
  const element = useRef<HTMLDivElement>(null);
  const view = useRef<View | null>(null);
  useLayoutEffect(() => {
    if (!element.current) return;
    const made = new View(element.current, stage.redraw);
    const resizes = new ResizeObserver(stage.redraw);
    const detach = attach?.(made);
    resizes.observe(element.current);
    view.current = made;
    stage.views.add(made);
    return () => {
      detach?.();
      resizes.disconnect();
      stage.views.delete(made);
      made.dispose();
    };
  }, [attach]);
  useLayoutEffect(() => view.current?.setMode(mode), [mode]);
  // biome-ignore lint/a11y/noNoninteractiveTabindex: keys move its camera
  return <div ref={element} class="pane" role="application" aria-label={label} tabIndex={0} />;
}

const MOST_CLICK_TRAVEL = 4;

/** Calls back for a left click that was no drag. */
export function onClick(element: HTMLElement, clicked: (event: PointerEvent) => void) {
  let down: PointerEvent | undefined;
  element.addEventListener("pointerdown", (event) => {
    down = event.button === 0 ? event : undefined;
  });
  element.addEventListener("pointerup", (event) => {
    if (down && Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) <= MOST_CLICK_TRAVEL)
      clicked(event);
    down = undefined;
  });
}
