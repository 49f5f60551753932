import { useComputed } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { status, wish } from "../api/connection";
import { address } from "../api/http";
import { Pane, Viewport } from "../stage/Viewport";
import { Tooltip } from "../ui/Tooltip";
import { ThemeButton } from "../ui/theme";
import { Toasts } from "../ui/toasts";
import { Brand, Time } from "../window/Toolbar";
import { cellShow, lookAtTheCell } from "./CellShow";
import { Controls } from "./Controls";
import { Conversation } from "./Conversation";
import { CyclePlot } from "./CyclePlot";
import { Drawings } from "./Drawings";
import { Readings } from "./Readings";
import { report, tellWarnings } from "./report";

function Pill({ label, text, tone }: { label: string; text?: string; tone: string }) {
  return (
    <output class={`pill ${tone}`} aria-label={label} data-tip={`${label}, as the dashboard last answered.`}>
      {text || "no answer"}
    </output>
  );
}

function Status() {
  const { robot_mode: mode, safety, program_state: playing, program } = report.value ?? {};
  return (
    <>
      <Pill label="Robot mode" text={mode} tone={mode === "RUNNING" ? "good" : ""} />
      <Pill label="Safety" text={safety} tone={safety === "NORMAL" ? "good" : safety ? "bad" : ""} />
      <Pill
        label="Program state"
        text={playing && `${playing} ${program}`}
        tone={playing === "PLAYING" ? "good" : playing === "PAUSED" ? "wary" : ""}
      />
    </>
  );
}

function Notices() {
  const now = report.value;
  const away = [now?.dashboard_connected === false && "dashboard", now?.modbus_connected === false && "Modbus server"];
  return (
    <div class="notices" role="alert">
      {now?.alarm && <p class="note mistake">{now.alarm}</p>}
      {now?.warning && <p class="note hint">{now.warning}</p>}
      {now?.remote && away.some(Boolean) && (
        <p class="note hint">
          No answer from the {away.filter(Boolean).join(" or the ")} at {now.remote}. The cell keeps trying.
        </p>
      )}
    </div>
  );
}

/** The arm cell. All that it says of the robot is what the cell controller has heard. */
export function Cell() {
  const remote = useComputed(() => report.value?.remote).value;
  useEffect(() => {
    wish.value = { robot: null, beams: false, panel: false, cell: true };
    return tellWarnings();
  }, []);
  return (
    <div class="app arm-cell">
      <header class="toolbar">
        <Brand />
        <Status />
        <span class="spacer" />
        {remote ? <span class="quiet">The robot at {remote}</span> : <Time />}
        {!remote && (
          <a class="button" href={address("window")} data-tip="Open the ordinary window, with ports and the designer.">
            Window
          </a>
        )}
        <ThemeButton />
      </header>
      <div class="columns">
        <Controls />
        <div class="views">
          <Viewport show={cellShow}>
            <Pane mode="orbit" label="3D view" attach={lookAtTheCell} />
            <Notices />
          </Viewport>
          <Drawings />
        </div>
        <aside class="side readings" aria-label="Readings">
          <Readings />
          <CyclePlot />
          <Conversation />
        </aside>
      </div>
      {status.value === "lost" && <p class="banner">The simulator is not answering. Reconnecting…</p>}
      <Toasts />
      <Tooltip />
    </div>
  );
}
