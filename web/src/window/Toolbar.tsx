import { state } from "../api/connection";
import { openDesigner } from "../designer/session";
import { showsSignals } from "../signals/signals";
import { VIEW_MODES, type ViewMode } from "../stage/View";
import { Button, Segments } from "../ui/Button";
import { fixed } from "../ui/format";
import { storedSignal } from "../ui/stored";
import { ThemeButton } from "../ui/theme";
import { activePane, chosen, command, panes, showsBeams, showsTrail } from "./choices";

export const showsPanel = storedSignal("panel", innerWidth > 800);

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 5, 10];
const MOST_PANES = 4;

export function Brand() {
  return (
    <h1 class="brand">
      <img src="icon.svg" alt="" />
      <span class="when-wide">vrobot</span>
    </h1>
  );
}

export function Time() {
  const { paused = false, speed = 1, time = 0, real_time_factor: factor = null } = state.value ?? {};
  const speeds = [...new Set([...SPEEDS, Number(speed) || 1])].sort((one, other) => one - other);
  const step = async () => {
    if (!paused) await command("pause");
    command("step");
  };
  return (
    <>
      <Button
        icon={paused ? "play" : "pause"}
        label={paused ? "Resume" : "Pause"}
        bare
        tip={paused ? "Let time run." : "Stop time."}
        onClick={() => command(paused ? "resume" : "pause")}
      />
      <Button icon="step" label="Step" bare tip="Pause, and advance one step." onClick={step} />
      <select
        aria-label="Speed"
        data-tip="How fast time runs, as a multiple of real time."
        value={speed}
        onChange={({ currentTarget: { value } }) => command("set_speed", { speed: Number(value) || value })}
      >
        {speeds.map((each) => (
          <option key={each} value={each}>
            {each}×
          </option>
        ))}
        <option value="max">Max</option>
      </select>
      <span class="clock" role="timer" data-tip="The simulated time, and how fast it really runs.">
        {fixed(time, 2)} s{" "}
        <small>{paused ? "paused" : factor !== null && `${fixed(factor, factor < 10 ? 2 : 0)}×`}</small>
      </span>
    </>
  );
}

function setMode(mode: ViewMode) {
  panes.value = panes.value.map((pane) => (pane.id === activePane.value ? { ...pane, mode } : pane));
}

function addPane() {
  const id = Math.max(...panes.value.map((pane) => pane.id)) + 1;
  const [mode] =
    VIEW_MODES.toReversed().find(([each]) => panes.value.every((pane) => pane.mode !== each)) ?? VIEW_MODES[0];
  panes.value = [...panes.value, { id, mode }];
  activePane.value = id;
}

export function Toolbar() {
  const mode = panes.value.find((pane) => pane.id === activePane.value)?.mode ?? "orbit";
  const toggle = (shown: { value: boolean }) => ({ pressed: shown.value, onClick: () => (shown.value = !shown.value) });
  return (
    <header class="toolbar">
      <Brand />
      <Button
        icon="design"
        label="Design"
        primary
        tip="Edit a copy of the robot and its world. It keeps running meanwhile."
        onClick={() => openDesigner(chosen.value?.name)}
      />
      <hr />
      <Button
        icon="reset"
        label="Reset"
        bare="narrow"
        tip="Put everything back as it was loaded."
        onClick={() => command("reset_simulation")}
      />
      <Time />
      <span class="spacer" />
      <Segments label="View" value={mode} options={VIEW_MODES} onChange={setMode} />
      <Button
        icon="split"
        label="Add view"
        bare
        tip="Open another view beside these, with its own camera."
        disabled={panes.value.length >= MOST_PANES}
        onClick={addPane}
      />
      <hr />
      <Button
        icon="beams"
        label="Beams"
        bare="narrow"
        tip="Show lidar hits and distance beams."
        {...toggle(showsBeams)}
      />
      <Button icon="trail" label="Trail" bare="narrow" tip="Show where each robot has been." {...toggle(showsTrail)} />
      <Button
        icon="signals"
        label="Signals"
        bare="narrow"
        tip="Connect signals, record them, and throw switches."
        {...toggle(showsSignals)}
      />
      <Button
        icon="panel"
        label="Panel"
        bare="narrow"
        tip="Show the robot's position, devices, ports and the log."
        {...toggle(showsPanel)}
      />
      <ThemeButton />
    </header>
  );
}
