/** The controls that choose a value from a list. */
import { asText, asWritten, fold } from "./content";
import { draft, preview, read, write } from "./draft";
import { type InputProps, Tuple } from "./inputs";
import { branch, listOf, nameOf } from "./items";
import { portsIn, portUsers, usualPort } from "./wiring";

export type Option = [value: string, label: string, tip?: string];

/** A value that is none of the options is shown too, so that opening a file loses nothing. */
export function Select({
  label,
  value,
  options,
  onChoice,
}: {
  label: string;
  value: string;
  options: Option[];
  onChoice(value: string): unknown;
}) {
  const all: Option[] = options.some(([each]) => each === value) ? options : [[value, value || "Choose…"], ...options];
  const choose = ({ currentTarget: select }: { currentTarget: HTMLSelectElement }) => {
    const choice = select.value;
    select.value = value; // It follows the draft, which may not change.
    onChoice(choice);
  };
  return (
    <select aria-label={label} value={value} onChange={choose}>
      {all.map(([each, text, tip]) => (
        <option key={each} value={each} title={tip}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Choice({
  keys,
  label,
  usual,
  options,
  tidy = fold,
  none = "Default",
}: InputProps & { options: Option[]; tidy?(value: unknown): string; none?: string }) {
  const value = tidy(read(keys) ?? asWritten(usual));
  return (
    <Select
      label={label}
      value={value}
      options={usual === null ? [["", none], ...options] : options}
      onChoice={(choice) => write(keys, choice || undefined)}
    />
  );
}

export function Port(props: InputProps) {
  const users = portUsers(draft.value, Number(read([...props.keys.slice(0, -1), "board"]) ?? 0));
  const own = nameOf(read(props.keys.slice(0, 3)));
  const options = portsIn(props.form.title ?? "").map((port): Option => {
    const others = users.get(port)?.filter((name) => name !== own) ?? [];
    return [port, others.length ? `${port} (${others.join(", ")})` : port];
  });
  return <Choice {...props} options={options} tidy={usualPort} none="Not wired" />;
}

/** A part, other than those that would make a cycle. */
export function PartChoice(props: InputProps) {
  const carried = props.keys.length === 4 ? branch(draft.value, props.keys) : [];
  const generated = preview.value?.model?.links
    .filter(({ keys }) => keys?.[0] === "assemblies")
    .map((link) => link.name ?? "");
  const names = [...listOf(draft.value, "robot", "parts").map(nameOf), ...(generated ?? [])];
  const options = names
    .filter((name) => !carried.some(({ item }) => nameOf(item) === name))
    .map((name): Option => [name, name]);
  return <Choice {...props} options={options} tidy={(name) => asText(name).trim()} none="The base" />;
}

const AXES = ["+x", "-x", "+y", "-y", "+z", "-z"];

export function Axis(props: InputProps) {
  const value = read(props.keys) ?? asWritten(props.usual);
  const word = Array.isArray(value)
    ? "vector"
    : asText(value)
        .toLowerCase()
        .replace(/\s/g, "")
        .replace(/^(?=[xyz])/, "+");
  const asVector = ["x", "y", "z"].map((letter) => (word.endsWith(letter) ? `${word[0]}1`.replace("+", "") : "0"));
  const options: Option[] = [...AXES.map((axis): Option => [axis, axis.toUpperCase()]), ["vector", "A vector"]];
  return (
    <span class="stack">
      <Select
        label={props.label}
        value={word}
        options={options}
        onChoice={(choice) => write(props.keys, choice === "vector" ? asVector : choice)}
      />
      {Array.isArray(value) && <Tuple {...props} form={{ prefixItems: [{}, {}, {}] }} usual={[0, 0, 0]} />}
    </span>
  );
}
