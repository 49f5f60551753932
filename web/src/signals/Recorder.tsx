import { useRef } from "preact/hooks";
import { address, request } from "../api/http";
import type { Channel } from "../api/protocol";
import { COLORS } from "../stage/drawing";
import { Button } from "../ui/Button";
import { ask } from "../ui/dialogs";
import { fixed } from "../ui/format";
import { complain } from "../ui/toasts";
import { command } from "../window/choices";
import { inFigures, signals } from "./signals";

const [WIDTH, HEIGHT] = [300, 40];
const AXES = [COLORS.x, COLORS.y, COLORS.z];

const operate = (operation: string) => command("operate_recorder", { operation });

async function record() {
  const { connections = [], recorder } = signals.value ?? {};
  const isFed = (name: string) => connections.some(({ input }) => input[0] === "recorder" && input[1] === name);
  const list = (recorder?.channels ?? []).filter((it) => it.times.length && isFed(it.name)).map((it) => it.name);
  const text = "These channels lose their samples. To keep those, save them as CSV first.";
  const answers: Array<[string, string]> = [["Record again", "Replace the samples of these channels."]];
  if (!list.length || (await ask({ title: "Replace the take?", text, list, decline: "Keep", answers, destroys: true })))
    operate("record");
}

async function remove(name: string) {
  const text = "Its samples and its connections go with it.";
  const answers: Array<[string, string]> = [["Remove", "Remove the channel."]];
  if (await ask({ title: `Remove ${name}?`, text, decline: "Keep", answers, destroys: true }))
    command("remove_channel", { name });
}

function Plot({
  channel: { name, kind, times, columns },
  length,
  now,
}: {
  channel: Channel;
  length: number;
  now: number;
}) {
  const all = kind === "boolean" ? [0, 1] : columns.flat();
  const [low, high] = [Math.min(...all), Math.max(...all)];
  const across = (time: number) => (WIDTH * time) / (length || 1);
  const down = (value: number) => HEIGHT * (high > low ? (high - value) / (high - low) : 0.5);
  const range = kind === "boolean" ? "true or false" : `${inFigures(low)} to ${inFigures(high)}`;
  return (
    <li>
      <span>
        {name} <small>{times.length ? range : "empty"}</small>
      </span>
      <Button icon="delete" label={`Remove ${name}`} bare tip="Remove this channel." onClick={() => remove(name)} />
      <svg viewBox={`0 -2 ${WIDTH} ${HEIGHT + 4}`} preserveAspectRatio="none" role="img" aria-label={`Plot of ${name}`}>
        {columns.map((values, axis) => (
          <polyline
            key={AXES[axis]}
            stroke={kind === "vector" ? AXES[axis] : "var(--accent)"}
            points={values.map((value, index) => [across(times[index] ?? 0), down(value)]).join(" ")}
          />
        ))}
        <path d={`M${across(Math.min(now, length))} -2v${HEIGHT + 4}`} />
      </svg>
    </li>
  );
}

export function Recorder() {
  const { state = "stopped", time = 0, length = 0, channels = [] } = signals.value?.recorder ?? {};
  const chooser = useRef<HTMLInputElement>(null);
  const load = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const [file] = currentTarget.files ?? [];
    if (file) request("api/signals.csv", { name: file.name }, file).catch(complain);
    currentTarget.value = "";
  };
  const save = () =>
    Object.assign(document.createElement("a"), { href: address("api/signals.csv"), download: "" }).click();
  return (
    <section aria-label="Recorder">
      <h2>
        Recorder{" "}
        <output aria-label="Recorder's state" aria-live="off">
          {state}, {fixed(time, 1)} of {fixed(length, 1)} s
        </output>
      </h2>
      <div class="row">
        <Button
          label="Record"
          tip="Record anew each channel that has something connected to it. The others play along."
          pressed={state === "recording"}
          onClick={record}
        />
        <Button
          label="Play"
          tip="Play all channels to what they are connected to."
          pressed={state === "playing"}
          onClick={() => operate("play")}
        />
        <Button label="Loop" tip="Play again and again." onClick={() => operate("loop")} />
        <Button label="Stop" tip="Stop recording or playing." onClick={() => operate("stop")} />
        <Button label="Save CSV" tip="Download all channels." disabled={!channels.length} onClick={save} />
        <Button
          label="Load CSV"
          tip="Read channels from a file whose first column is time, in seconds."
          onClick={() => chooser.current?.click()}
        />
        <input ref={chooser} type="file" accept=".csv,.tsv,.txt" hidden onChange={load} />
      </div>
      <ul class="plots">
        {channels.map((channel) => (
          <Plot key={channel.name} channel={channel} length={length} now={time} />
        ))}
      </ul>
      {!channels.length && <p class="quiet">Connect an output to the recorder, or load a file.</p>}
    </section>
  );
}
