import { signal, useSignalEffect } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { wish } from "../api/connection";
import { VIEW_MODES, type ViewMode } from "../stage/View";
import { Pane, Viewport } from "../stage/Viewport";
import { Button, Segments } from "../ui/Button";
import { Menu } from "../ui/Menu";
import { ThemeButton } from "../ui/theme";
import { Brand } from "../window/Toolbar";
import { duplicate, remove, templateMenu } from "./actions";
import { addMenu } from "./adding";
import { draftShow, frameSelection, poses } from "./DraftShow";
import { future, hasChanges, isBehind, mistakes, opened, past, preview, redo, undo } from "./draft";
import { actsOn, attachGizmo, gizmoMode, snaps } from "./gizmo";
import { Inspector } from "./Inspector";
import { cancel, download, save } from "./session";
import { Tree } from "./Tree";

const GIZMO_MODES = [
  ["translate", "Move", "Drag the arrows to move what is selected (M)."],
  ["rotate", "Rotate", "Drag the rings to turn what is selected (R)."],
  ["off", "Off", "Hide the gizmo (O)."],
] as const;
const TARGETS = [
  ["joint", "Joint", "The gizmo moves a part's joint, with its shape and all that hangs from it."],
  ["shape", "Shape", "The gizmo moves a part's shape alone. Its joint and what hangs from it stay."],
] as const;
const DOWNLOADS = [
  {
    label: "Design with its meshes",
    tip: "One YAML file with the robot, the world and their meshes inside.",
    choose: () => download("design"),
  },
  {
    label: "URDF",
    tip: "The robot for rviz and Gazebo. With meshes it is a zip file.",
    choose: () => download("urdf"),
  },
];
const WITH_CONTROL: Record<string, (event: KeyboardEvent) => unknown> = {
  z: (event) => (event.shiftKey ? redo() : undo()),
  y: redo,
  s: () => save(),
  d: () => duplicate(false),
};
const OUTSIDE_FIELDS: Record<string, () => unknown> = {
  delete: remove,
  f: frameSelection,
  m: () => (gizmoMode.value = "translate"),
  r: () => (gizmoMode.value = "rotate"),
  o: () => (gizmoMode.value = "off"),
};

const viewMode = signal<ViewMode>("orbit");

function takeShortcut(event: KeyboardEvent) {
  const target = event.target as Element;
  const shortcuts =
    event.ctrlKey || event.metaKey ? WITH_CONTROL : target.closest("input, select") ? {} : OUTSIDE_FIELDS;
  const action = target.closest("dialog") || event.altKey ? undefined : shortcuts[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action(event);
}

function Toolbar() {
  const count = mistakes.value.length;
  const blocked = count ? `Correct ${count > 1 ? `the ${count} mistakes` : "the mistake"} first. ` : "";
  return (
    <header class="toolbar">
      <Brand />
      <Menu
        icon="add"
        label="Add"
        tip="Add a part or a device to the selected part, or something to the world."
        groups={addMenu()}
      />
      <Menu
        icon="template"
        label="Templates"
        tip="Start again from a ready-made robot. The world stays."
        groups={[["", templateMenu()]]}
      />
      <Menu icon="download" label="Download" tip="Take the design away as one file." groups={[["", DOWNLOADS]]} />
      <hr />
      <Button
        icon="undo"
        label="Undo"
        bare
        tip="Undo the last change (Ctrl+Z)."
        disabled={past.value.length === 0}
        onClick={undo}
      />
      <Button
        icon="redo"
        label="Redo"
        bare
        tip="Make it again (Ctrl+Y)."
        disabled={future.value.length === 0}
        onClick={redo}
      />
      <span class="spacer title">
        {opened.value?.robot.label} {hasChanges.value && <small>edited</small>}
      </span>
      <ThemeButton />
      <Button
        label="Cancel"
        tip="Leave the designer without saving. If there are changes, it asks first."
        onClick={cancel}
      />
      <Button
        label="Save as…"
        tip={`${blocked}Write a new file, and put the design in the running simulation.`}
        disabled={count > 0}
        onClick={() => save(true)}
      />
      <Button
        label="Save"
        primary
        tip={`${blocked}Write the file, and put the design in the running simulation where the robot stands (Ctrl+S).`}
        disabled={count > 0}
        onClick={() => save()}
      />
    </header>
  );
}

function Tools() {
  return (
    <div class="tools" role="toolbar" aria-label="Tools">
      <Segments
        label="Gizmo"
        value={gizmoMode.value}
        options={GIZMO_MODES}
        onChange={(mode) => (gizmoMode.value = mode)}
      />
      <Segments
        label="The gizmo acts on"
        value={actsOn.value}
        options={TARGETS}
        onChange={(target) => (actsOn.value = target)}
      />
      <div class="segments">
        <Button
          label="Snap"
          tip="Drag in steps of 5 mm and 5°."
          pressed={snaps.value}
          onClick={() => (snaps.value = !snaps.value)}
        />
      </div>
      <span class="spacer" />
      <Segments
        label="View"
        value={viewMode.value}
        options={VIEW_MODES.filter(([mode]) => mode === "orbit" || mode === "top")}
        onChange={(mode) => (viewMode.value = mode)}
      />
      <div class="segments">
        <Button
          icon="frame"
          label="Frame"
          bare
          tip="Point the camera at the robot, or at what is selected in the world (F)."
          onClick={frameSelection}
        />
        <Button
          icon="home"
          label="All joints home"
          bare
          tip="Send every joint that a Preview slider has moved back to its home."
          onClick={() => (poses.value = new Map())}
        />
      </div>
    </div>
  );
}

export function Designer() {
  const isFramed = useRef(false);
  useEffect(() => {
    wish.value = { robot: null, beams: false, panel: false }; // The window must not come back with an old scene.
    addEventListener("keydown", takeShortcut);
    return () => removeEventListener("keydown", takeShortcut);
  }, []);
  useSignalEffect(() => {
    if (isFramed.current || !draftShow.built.value || !preview.value) return;
    isFramed.current = true;
    frameSelection();
  });
  return (
    <>
      <Toolbar />
      <div class="columns">
        <Tree />
        <Viewport show={draftShow}>
          <Pane mode={viewMode.value} label="The design in 3D" attach={attachGizmo} />
          <Tools />
          {isBehind.value && <p class="note mistake behind">This picture waits until the mistake is corrected.</p>}
        </Viewport>
        <Inspector />
      </div>
    </>
  );
}
