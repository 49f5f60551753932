import { Button } from "../ui/Button";
import { fixed } from "../ui/format";
import { command } from "../window/choices";
import { gamepadName } from "./gamepad";
import { Matrix } from "./Matrix";
import { ConnectionLine, Pair } from "./Pair";
import { Recorder } from "./Recorder";
import { endsOf, matching, signals } from "./signals";

function Connections() {
  const connections = signals.value?.connections ?? [];
  return (
    <section aria-label="Connections">
      <h2>Connections</h2>
      <ul class="connections">
        {connections.map((each) => (
          <ConnectionLine key={JSON.stringify(endsOf(each))} connection={each} inFull />
        ))}
      </ul>
      {!connections.length && <p class="quiet">Click a cell of the matrix to make one.</p>}
    </section>
  );
}

function SwitchBox() {
  const switches = signals.value?.switches ?? [];
  return (
    <section aria-label="Switch box">
      <h2>Switch box</h2>
      <div class="row">
        {switches.map(({ name, on, is_lamp }) =>
          is_lamp ? (
            <span key={name} class="with-lamp">
              <i class={on ? "lamp lit" : "lamp"} role="img" aria-label={`${name}: ${on ? "on" : "off"}`} /> {name}
            </span>
          ) : (
            <Button
              key={name}
              label={name}
              tip="Throw this switch."
              pressed={on}
              onClick={() => command("set_signal", { input: `switch box.${name}`, value: !on })}
            />
          ),
        )}
      </div>
      {!switches.length && <p class="quiet">Connect to it for a lamp, and from it for a switch.</p>}
    </section>
  );
}

function Sources() {
  return (
    <section aria-label="From outside">
      <h2>From outside</h2>
      {signals.value?.udp.map(({ name, address, received, malformed, late, silent }) => (
        <p key={name}>
          <i class={silent ? "lamp" : "lamp lit"} /> <b>{name}</b> on UDP {address}: {silent ? "silent" : "heard"}.{" "}
          {fixed(received)} received, {fixed(malformed)} malformed, {fixed(late)} late.
        </p>
      ))}
      <p>
        <i class={gamepadName.value ? "lamp lit" : "lamp"} /> <b>Gamepad</b>{" "}
        {gamepadName.value ?? <span class="quiet">Plug one in, and press a button on it.</span>}
      </p>
    </section>
  );
}

export function Drawer() {
  return (
    <aside class="signals" aria-label="Signals">
      <div class="patching">
        <label
          class="entry"
          data-tip="Show only the objects whose names have one of these words. Typical: pan recorder."
        >
          <input
            type="search"
            aria-label="Filter"
            placeholder="Filter the objects"
            value={matching.value}
            onInput={(event) => (matching.value = event.currentTarget.value)}
          />
        </label>
        <Matrix />
      </div>
      <div class="instruments">
        <Connections />
        <Recorder />
        <SwitchBox />
        <Sources />
      </div>
      <Pair />
    </aside>
  );
}
