import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { log, scene, state } from "../api/connection";
import type { Slider as JointSlider, PortState } from "../api/protocol";
import type { Vector } from "../stage/solids";
import { DEGREES, fixed } from "../ui/format";
import { Slider } from "../ui/Slider";
import { chosen, command, wantedRobot } from "./choices";
import { DeviceCard } from "./DeviceCard";

function Fold({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <details class="fold" open aria-label={title}>
      <summary>{title}</summary>
      {children}
    </details>
  );
}

function Position({
  pose: [x, y, yaw],
  speeds: [forward, sideways, turn],
  sidesteps,
}: {
  pose: Vector;
  speeds: Vector;
  sidesteps: boolean;
}) {
  const figures: Array<[string, string, string]> = [
    ["X", fixed(1000 * x), "mm"],
    ["Y", fixed(1000 * y), "mm"],
    ["Heading", fixed(DEGREES * yaw, 1), "°"],
    ["Speed", fixed(1000 * forward), "mm/s"],
    ["Turning", fixed(DEGREES * turn), "°/s"],
  ];
  if (sidesteps) figures.push(["Sideways", fixed(1000 * sideways), "mm/s"]);
  return (
    <dl class="figures">
      {figures.map(([name, value, unit]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>
            {value} <small>{unit}</small>
          </dd>
        </div>
      ))}
    </dl>
  );
}

function JointRow({ robot, joint: { part, unit, position, low, high, port } }: { robot: string; joint: JointSlider }) {
  const send = (value: number) =>
    command("joint_commands", { robot, names: [part], positions: [value / (unit === "mm" ? 1000 : DEGREES)] });
  const tip = port
    ? `Send the servo on ${port} the position that puts ${part} here.`
    : `Send ${part} here, as joint_commands does.`;
  return (
    <Slider
      label={part}
      badge={port}
      tip={tip}
      unit={unit === "mm" ? " mm" : "°"}
      low={low}
      high={high}
      value={position}
      onInput={send}
    />
  );
}

function Ports({ ports }: { ports: PortState[] }) {
  const hasSeveralBoards = ports.some((port) => port.board !== ports[0]?.board);
  return (
    <table class="ports">
      <thead>
        <tr>
          {["Port", "Sent", "Answer", "Changes"].map((heading) => (
            <th key={heading}>{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {ports.map(({ board, name, wired_to, sent, answer, changes }) => (
          <tr key={`${board} ${name}`}>
            <td>
              <b>{hasSeveralBoards ? `${board}:${name}` : name}</b> <small>{wired_to.join(", ") || "not wired"}</small>
            </td>
            <td>{sent || "–"}</td>
            <td>{answer || "–"}</td>
            <td>{fixed(changes)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Log() {
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(() => void list.current?.scrollTo(0, list.current.scrollHeight), [log.value]);
  return (
    <ol ref={list} class="log" aria-live="polite">
      {log.value.map(({ number, clock, level, text }) => (
        <li key={number} class={level}>
          <time>{new Date(1000 * clock).toLocaleTimeString("en-GB")}</time> {text}
        </li>
      ))}
      {log.value.length === 0 && <li class="quiet">Nothing to report.</li>}
    </ol>
  );
}

function RobotChoice() {
  const names = scene.value?.robots.map((robot) => robot.name) ?? [];
  if (names.length < 2) return <h2>{names[0] ?? "No robot"}</h2>;
  const choose = ({ currentTarget }: { currentTarget: HTMLSelectElement }) => {
    wantedRobot.value = currentTarget.value;
  };
  return (
    <select
      aria-label="Robot"
      data-tip="The robot to drive, follow and show here. A click on one chooses it too."
      value={chosen.value?.name}
      onChange={choose}
    >
      {names.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

function RobotDetails() {
  const panel = state.value?.panel;
  const pose = state.value?.robots[chosen.value?.index ?? 0]?.pose;
  if (!chosen.value || !pose || panel?.robot !== chosen.value.name) return null;
  const { name, model } = chosen.value;
  return (
    <>
      <Position pose={pose} speeds={panel.speeds} sidesteps={model.top_speeds[1] > 0} />
      {panel.sliders.length > 0 && (
        <Fold key="joints" title="Joints">
          {panel.sliders.map((joint) => (
            <JointRow key={`${name} ${joint.part}`} robot={name} joint={joint} />
          ))}
        </Fold>
      )}
      {model.devices.length > 0 && (
        <Fold key="devices" title="Devices">
          {model.devices
            .map((device, index) => ({ device, now: panel.devices[index] }))
            .toSorted((one, other) => Number(!one.device.view) - Number(!other.device.view))
            .map(
              ({ device, now }) =>
                now && <DeviceCard key={`${name} ${device.name}`} robot={name} device={device} now={now} />,
            )}
        </Fold>
      )}
      {panel.ports.length > 0 && (
        <Fold key="ports" title="Ports">
          <Ports ports={panel.ports} />
        </Fold>
      )}
    </>
  );
}

export function Panel() {
  return (
    <aside class="side panel" aria-label="Panel">
      <header>
        <RobotChoice />
      </header>
      <RobotDetails />
      <Fold title="Log">
        <Log />
      </Fold>
    </aside>
  );
}
