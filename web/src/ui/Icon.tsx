/** Line drawings on a square of 20. */
const PATHS = {
  design: "M3.5 16.5l1-4 9-9 3 3-9 9zM11.5 5.5l3 3",
  reset: "M4 10a6 6 0 1 0 2-4.5L3.5 8M3.5 3.5V8H8",
  pause: "M7 4.5v11M13 4.5v11",
  play: "M6 4l10 6-10 6z",
  step: "M5 4.5l8 5.5-8 5.5zM15.5 4.5v11",
  panel: "M3 4h14v12H3zM12 4v12",
  split: "M3 4h14v12H3zM10 4v12M12.5 10h2M13.5 9v2",
  beams: "M4 10l12-6M4 10h13M4 10l12 6",
  signals: "M2 10h3l2-5 3 10 3-8 1.5 3H18",
  trail: "M3 15c5 2 7-1 6-4s1-7 8-6",
  light:
    "M7 10a3 3 0 1 0 6 0 3 3 0 1 0-6 0M10 2v2M10 16v2M2 10h2M16 10h2M4.5 4.5l1 1M14.5 14.5l1 1M4.5 15.5l1-1M14.5 5.5l1-1",
  dark: "M16.5 12A7 7 0 1 1 8 3.5a5.7 5.7 0 0 0 8.5 8.5z",
  close: "M5 5l10 10M15 5L5 15",
  add: "M10 4v12M4 10h12",
  undo: "M7 4L3.5 7.5 7 11M3.5 7.5H12a4.3 4.3 0 0 1 0 8.5H8",
  redo: "M13 4l3.5 3.5L13 11M16.5 7.5H8a4.3 4.3 0 0 0 0 8.5h4",
  copy: "M7 7h9.5v9.5H7zM13 4V3.5H3.5V13H4",
  mirror: "M10 2.5v15M7 6L3 14h4zM13 6l4 8h-4z",
  delete: "M3.5 6h13M8 3.5h4M5.5 6l.7 10.5h7.6L14.5 6",
  download: "M10 3v10M6 9.5l4 4 4-4M4 16.5h12",
  template: "M3.5 3.5h5v5h-5zM11.5 3.5h5v5h-5zM3.5 11.5h5v5h-5zM11.5 11.5h5v5h-5z",
  down: "M6 8l4 4 4-4",
  home: "M3 10l7-6.5 7 6.5M5 8.5v8h10v-8",
  frame: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4",
  robot: "M3.5 9h13v5h-13zM10 9V5M7.5 5h5M6 16.5h2M12 16.5h2",
  part: "M10 2.8l6.5 3.5v7.4L10 17.2l-6.5-3.5V6.3zM3.5 6.3L10 10l6.5-3.7M10 10v7",
  joint: "M7.5 10a2.5 2.5 0 1 0 5 0 2.5 2.5 0 1 0-5 0M3.5 10A6.5 6.5 0 1 1 10 16.5M12 14.5l-2 2 2 2",
  wheel: "M3 10a7 7 0 1 0 14 0 7 7 0 1 0-14 0M8 10a2 2 0 1 0 4 0 2 2 0 1 0-4 0",
  device: "M4 9h2v2H4zM9 6.5a5 5 0 0 1 0 7M12.5 4a8.5 8.5 0 0 1 0 12",
  world: "M3 10a7 7 0 1 0 14 0 7 7 0 1 0-14 0M3 10h14M10 3c-4 4-4 10 0 14 4-4 4-10 0-14",
  floor: "M2 13l8-6 8 6-8 4zM6 10l8 5M14 10l-8 5",
  start: "M3 10h13M12 5.5l4.5 4.5-4.5 4.5",
  actor: "M8 5a2 2 0 1 0 4 0 2 2 0 1 0-4 0M6 17v-4a4 4 0 0 1 8 0v4",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }) {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
