/** The dialog for one cell of the matrix: the ports of two objects, and the connections between them. */
import { signal, useSignal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { call } from "../api/connection";
import type { Connection, Terminal } from "../api/protocol";
import { Button } from "../ui/Button";
import { command } from "../window/choices";
import { endsOf, inFigures, OPEN_ENDED, shortName, signals } from "./signals";

const NEW = "\n";
const SHAPING = [
  ["gain", "Gain", "1", "What the value is multiplied by."],
  ["offset", "Offset", "0", "What is then added."],
  ["min", "Min", "none", "The least that the input is given."],
  ["max", "Max", "none", "The most."],
] as const;

const pair = signal<[from: string, to: string] | null>(null);

export function openPair(from: string, to: string) {
  pair.value = [from, to];
}

interface PortsProps {
  side: "Output" | "Input";
  owner: string;
  terminals: Terminal[];
  chosen: string;
  /** The type at the other end, which those of another type cannot take. */
  needs?: string;
  onChoose(name: string): void;
}

function Ports({ side, owner, terminals, chosen, needs, onChoose }: PortsProps) {
  const radio = (name: string) =>
    ({ type: "radio", name: side, checked: chosen === name, onChange: () => onChoose(name) }) as const;
  return (
    <fieldset class="ports-of" aria-label={`${side}s`}>
      <legend>
        {side}s of <b>{shortName(owner)}</b>
      </legend>
      {terminals.map(({ name, kind, unit }) => (
        <label key={name} class={needs && needs !== kind ? "unfit" : ""}>
          <input {...radio(name)} aria-label={name} /> {name} <small>{[kind, unit].filter(Boolean).join(", ")}</small>
        </label>
      ))}
      {OPEN_ENDED.includes(owner) && (
        <label class="entry" data-tip="The name of a new channel. Typical: elbow.">
          <input
            name={`new ${side}`}
            aria-label={`New ${side.toLowerCase()}`}
            placeholder="New channel"
            onInput={() => onChoose(NEW)}
          />
        </label>
      )}
    </fieldset>
  );
}

export function ConnectionLine({ connection, inFull }: { connection: Connection; inFull?: boolean }) {
  const { gain, offset, min, max, value } = connection;
  const [from, to] = [connection.output, connection.input].map(([owner, name]) =>
    inFull ? `${shortName(owner)}.${name}` : name,
  );
  const shaping = [
    gain !== 1 && `× ${gain}`,
    offset !== 0 && `+ ${offset}`,
    min !== null && `≥ ${min}`,
    max !== null && `≤ ${max}`,
  ];
  return (
    <li>
      <span>
        {from} → {to} <small>{shaping.filter(Boolean).join(" ")}</small>
      </span>
      <output aria-live="off">{inFigures(value)}</output>
      <Button
        icon="close"
        label={`Disconnect ${from} from ${to}`}
        bare
        tip="End this connection."
        onClick={() => command("disconnect", endsOf(connection))}
      />
    </li>
  );
}

function PairDialog({ from, to }: { from: string; to: string }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  const { objects = [], connections = [] } = signals.value ?? {};
  const outputs = objects.find(({ name }) => name === from)?.outputs ?? [];
  const inputs = objects.find(({ name }) => name === to)?.inputs ?? [];
  const [pickedOutput, pickedInput, problem] = [useSignal(""), useSignal(""), useSignal("")];
  const output = pickedOutput.value || (outputs[0]?.name ?? NEW);
  const kind = outputs.find(({ name }) => name === output)?.kind;
  const usualInput = OPEN_ENDED.includes(to) ? undefined : (inputs.find((each) => each.kind === kind) ?? inputs[0]);
  const input = pickedInput.value || (usualInput?.name ?? NEW);

  const connect = (event: SubmitEvent) => {
    event.preventDefault();
    const typed = new FormData(event.currentTarget as HTMLFormElement);
    const fresh = (side: string, owner: string, name: string) =>
      String(typed.get(`new ${side}`)).trim() || `${shortName(owner)} ${name}`.replaceAll(".", " ").trim();
    const numbers = SHAPING.flatMap(([key]) => (typed.get(key) ? [[key, Number(typed.get(key))]] : []));
    const ends = {
      output: `${from}.${output === NEW ? fresh("Output", to, input) : output}`,
      input: `${to}.${input === NEW ? fresh("Input", from, output) : input}`,
    };
    problem.value = "";
    call("connect", { ...ends, ...Object.fromEntries(numbers) }).catch((error) => (problem.value = error.message));
  };
  const close = () => {
    dialog.current?.close();
    pair.value = null;
  };
  return (
    <dialog ref={dialog} class="pair" aria-label={`${shortName(from)} to ${shortName(to)}`} onCancel={close}>
      <form onSubmit={connect}>
        <div class="sides">
          <Ports
            side="Output"
            owner={from}
            terminals={outputs}
            chosen={output}
            onChoose={(it) => (pickedOutput.value = it)}
          />
          <Ports
            side="Input"
            owner={to}
            terminals={inputs}
            chosen={input}
            needs={kind}
            onChoose={(it) => (pickedInput.value = it)}
          />
        </div>
        <div class="shaping">
          {SHAPING.map(([key, label, usual, tip]) => (
            <label key={key} class="entry" data-tip={tip}>
              <span class="unit">{label}</span>
              <input
                name={key}
                type="number"
                step="any"
                aria-label={label}
                placeholder={usual}
                disabled={kind === "boolean"}
              />
            </label>
          ))}
        </div>
        {problem.value && (
          <p class="note mistake" role="alert">
            {problem.value}
          </p>
        )}
        <ul class="connections">
          {connections
            .filter((each) => each.output[0] === from && each.input[0] === to)
            .map((each) => (
              <ConnectionLine key={JSON.stringify(endsOf(each))} connection={each} />
            ))}
        </ul>
        <footer>
          <Button label="Close" tip="Back to the matrix (Escape)." onClick={close} />
          <button type="submit" class="button primary" data-tip="Connect the chosen output to the chosen input.">
            Connect
          </button>
        </footer>
      </form>
    </dialog>
  );
}

export function Pair() {
  return pair.value && <PairDialog key={pair.value.join()} from={pair.value[0]} to={pair.value[1]} />;
}
