import { useComputed, useSignal } from "@preact/signals";
import { scene, state } from "../api/connection";
import { Button } from "../ui/Button";
import { Slider } from "../ui/Slider";
import { command } from "../window/choices";
import { geometry } from "./CellShow";
import { arm, order, report } from "./report";

const VISITOR = "Visitor";
/** How far outside the safety zone a visitor's centre starts, and ends. */
const AWAY = 0.7;

function Send({ label, line, tip, isNext }: { label: string; line: string; tip: string; isNext?: boolean }) {
  const send = () => order({ command: line });
  return <Button label={label} tip={`${tip} It sends “${line}”.`} primary={isNext} onClick={send} />;
}

/** The step that gets the cell going from where it is. Its button stands out. */
function nextStep(): string {
  const { robot_mode: mode, safety, program, program_state: playing, conversation = [] } = report.value ?? {};
  if (safety !== "NORMAL") return safety === "PROTECTIVE_STOP" ? "unlock" : "";
  if (mode === "POWER_OFF") return "power";
  const sinceOff = conversation.slice(conversation.findLastIndex(({ reply }) => reply.endsWith("POWER_OFF")) + 1);
  if (mode !== "RUNNING" && !sinceOff.some(({ reply }) => reply === "Brake releasing")) return "brakes";
  if (!program) return "load";
  return playing === "PLAYING" || mode !== "RUNNING" ? "" : "play";
}

function Robot() {
  const next = useComputed(nextStep).value;
  const names = useComputed(() => (report.value?.programs ?? []).join("\n")).value.split("\n");
  const picked = useSignal("pick_place.urp");
  const program = names.includes(picked.value) ? picked.value : names[0];
  return (
    <section aria-label="Robot">
      <h2>Robot</h2>
      <div class="row">
        <Send label="Power on" line="power on" tip="Boot the arm, in 2 s." isNext={next === "power"} />
        <Send label="Brake release" line="brake release" tip="Make it RUNNING." isNext={next === "brakes"} />
      </div>
      <div class="row">
        <select
          aria-label="Program"
          data-tip="The programs in the robot's folder."
          value={program}
          onChange={(event) => (picked.value = event.currentTarget.value)}
        >
          {names.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <Send label="Load" line={`load ${program}`} tip="Load this program." isNext={next === "load"} />
      </div>
      <div class="row">
        <Send label="Play" line="play" tip="Start the program, or resume it." isNext={next === "play"} />
        <Send label="Pause" line="pause" tip="Hold the program where it is." />
        <Send label="Stop" line="stop" tip="End the program." />
      </div>
      <div class="row">
        <Send label="Unlock" line="unlock protective stop" tip="From 5 s after a stop." isNext={next === "unlock"} />
        <Send label="Power off" line="power off" tip="Refused while a program plays." />
      </div>
    </section>
  );
}

function Pace() {
  const { speed = 100, feeder } = report.value ?? {};
  return (
    <section aria-label="Feeder and speed">
      <h2>Feeder and speed</h2>
      <Slider
        label="Arm speed"
        tip="Register 132. It scales the top speed of motions, and not the waits."
        {...{ unit: "%", low: 1, high: 100, value: speed }}
        onInput={(percent) => order({ speed: percent })}
      />
      <Slider
        label="Feed period"
        tip="Seconds between parts. At full speed the arm takes 7.3 s for a part."
        {...{ unit: " s", low: 1, high: 30, value: feeder?.period ?? 0 }}
        onInput={(period) => order({ feeder: { period } })}
      />
      <div class="row">
        <Button
          label="Feeder"
          tip="Start or stop the feeder."
          pressed={feeder?.running}
          onClick={() => order({ feeder: { running: !feeder?.running } })}
        />
        <span class="queue" role="img" aria-label={`${feeder?.waiting ?? 0} waiting`}>
          {Array.from({ length: feeder?.capacity ?? 0 }, (_, place) => (
            <i key={place} class={place < (feeder?.waiting ?? 0) ? "filled" : ""} />
          ))}
        </span>
        <small>{feeder?.waiting} waiting</small>
      </div>
    </section>
  );
}

const STEPS = ["", "fetching", "gripping", "lifting", "carrying", "releasing", "leaving"];

function Handshake() {
  const now = report.value;
  const lamps = [
    [128, "Part ready", now?.part_ready, "The cell sets it when a part waits, and clears it when that is taken."],
    [131, "Part taken", now?.part_taken, "The robot sets it when it has the part, and clears it after 128."],
    [130, "Gripper closed", now?.gripper_closed, "The program sets it."],
  ] as const;
  return (
    <section aria-label="Handshake">
      <h2>Handshake</h2>
      <ul class="lamps">
        {lamps.map(([register, name, isLit, tip]) => (
          <li key={name} data-tip={tip}>
            <i class={isLit ? "lamp lit" : "lamp"} role="img" aria-label={`${name}: ${isLit ? "on" : "off"}`} />
            {name} <small>{register}</small>
          </li>
        ))}
        <li data-tip="The program counts them.">
          <output aria-label="Parts placed">{now?.parts_placed}</output> Parts placed <small>129</small>
        </li>
        <li data-tip="Where the program is.">
          <output aria-label="Step">{now?.step}</output> Step {STEPS[now?.step ?? 0]} <small>133</small>
        </li>
      </ul>
    </section>
  );
}

async function walkIn() {
  const { x = 0, y = 0 } = geometry.value?.base ?? {};
  const zone = arm.value?.safety_zone ?? 0;
  const [outside, inside] = [zone + AWAY, zone - 0.1].map((distance) => [1000 * x, 1000 * (y + distance)]);
  if (scene.value?.movers.some(({ name }) => name === VISITOR)) await command("remove_actor", { name: VISITOR });
  const design = { name: VISITOR, type: "person", repeat: "once", waypoints: [outside, inside, outside] };
  command("add_actor", { design: JSON.stringify(design) });
}

function Hazards() {
  const { robot, index = 0, guard_door: door = null, safety_zone: zone, devices } = arm.value ?? {};
  const isOpen = useComputed(() => Boolean(state.value?.robots[index]?.lit.some(([device]) => device === door))).value;
  return (
    <section aria-label="Safety stops">
      <h2>Safety stops</h2>
      <Button
        label="Walk into the arm"
        tip="Someone steps into the dashed ring, and out again. That is a protective stop."
        disabled={!zone}
        onClick={walkIn}
      />
      <Button
        label={`${isOpen ? "Close" : "Open"} the guard door`}
        tip="While it is open, the robot is in a safeguard stop."
        disabled={door === null}
        onClick={() => command("set_button", { robot, device: devices?.[door ?? 0]?.name, pressed: !isOpen })}
      />
    </section>
  );
}

export function Controls() {
  const isRemote = useComputed(() => Boolean(report.value?.remote)).value;
  return (
    <aside class="side controls" aria-label="Controls">
      <Robot />
      <Pace />
      <Handshake />
      {!isRemote && <Hazards key={arm.value?.guard_door} />}
    </aside>
  );
}
