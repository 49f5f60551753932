/** Makes a form from the schema, so that a new setting or a new device needs no code here. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { Button } from "../ui/Button";
import { inWords } from "../ui/format";
import { alignShape } from "./actions";
import { startAs } from "./adding";
import { Axis, Choice, type Option, PartChoice, Port, Select } from "./choices";
import { areSame, asList, asSettings, isSettings, isYes, type Keys, startsWith, withValue } from "./content";
import { change, draft, hints, mistakes, notesUnder, read, write } from "./draft";
import { helpFor } from "./help";
import { Colour, type InputProps, MeshFile, Name, Scalar, Tick, Tuple } from "./inputs";
import { NotesAt } from "./Notes";
import { formsOf, groupFor, groupsOf, mayBeLeftOut, type Schema, typeOf } from "./schema";
import { settingsFor } from "./starters";
import { Pairs, Rows } from "./tables";
import { isPortKey } from "./wiring";

/** What comes first in a form, in this order. */
const LEADING = [
  "name",
  "parent",
  "part",
  "file",
  "size",
  "diameter",
  "length",
  "width",
  "height",
  "port",
  "port_a",
  "port_b",
  "position",
  "heading",
  "offset",
  "rotation",
  "axis",
];
/** What few designs need. It is under "More" until it is set. */
const SELDOM = new Set([
  "shapes",
  "steers",
  "frame",
  "joint_name",
  "topics",
  "mimic",
  "command",
  "board",
  "odometry",
  "servo_range",
  "footprint",
  "footprint_height",
  "max_tilt",
  "roller_angle",
  "map",
  "up",
  "no_echo",
  "min_angle",
  "max_angle",
  "dead_band",
  "stop",
]);
const SQUARE = [
  ["150", "100"],
  ["-150", "100"],
  ["-150", "-100"],
  ["150", "-100"],
];

interface Props {
  keys: Keys;
  schema: Schema;
  label: string;
}

const hasNotes = (keys: Keys) => notesUnder([...mistakes.value, ...hints.value], keys).length > 0;

function Row({ label, tip, children }: { label: string; tip: string; children: ComponentChildren }) {
  return (
    <div class="row" data-tip={tip}>
      <span class="label">{label}</span>
      {children}
    </div>
  );
}

/** Chooses which group of settings a value is, and keeps those that the two have in common. */
function TypeChoice({ keys, schema, label }: Props) {
  const groups = groupsOf(schema);
  const value = read(keys);
  const group = groupFor(schema, value);
  const isAbsent = value === undefined && mayBeLeftOut(schema);
  const options = groups.map((each): Option => [typeOf(each) ?? "", inWords(typeOf(each) ?? ""), each.description]);
  const choose = async (type: string) => {
    const chosen = groups.find((each) => typeOf(each) === type);
    const settings = chosen && (await startAs(chosen, keys[0], asSettings(value)));
    if (settings === null) return;
    let next = withValue(draft.value, keys, settings);
    // A drive and a wheel need a joint with one freedom.
    const takesNoDrive = keys.at(-1) === "joint" && !chosen?.properties?.top_speed;
    for (const key of takesNoDrive ? ["drive", "wheel"] : [])
      next = withValue(next, [...keys.slice(0, -1), key], undefined);
    change(next);
  };
  const tip = [schema.description, isAbsent ? "" : group.description, `Typical: ${options[0]?.[1]}.`]
    .filter(Boolean)
    .join("\n");
  return (
    <Row label="Type" tip={tip.replaceAll("`", "")}>
      <Select
        label={`${label} type`}
        value={isAbsent ? "" : (typeOf(group) ?? "")}
        options={mayBeLeftOut(schema) ? [["", "None"], ...options] : options}
        onChoice={choose}
      />
    </Row>
  );
}

/** The fields of a group of settings, and the notes that belong to none of them. */
export function Fields({ keys, schema, label, omit = [] }: Props & { omit?: string[] }) {
  const [showsAll, setShowsAll] = useState(false);
  const group = groupFor(schema, read(keys));
  const hasTypes = groupsOf(schema).length > 1;
  const isAbsent = hasTypes && read(keys) === undefined && mayBeLeftOut(schema);
  const rank = (key: string) => (LEADING.includes(key) ? LEADING.indexOf(key) : LEADING.length);
  const all = Object.keys(isAbsent ? {} : (group.properties ?? {})).filter(
    (key) => !omit.includes(key) && !(hasTypes && key === "type"),
  );
  const isTuckedAway = (key: string) =>
    SELDOM.has(key) && read([...keys, key]) === undefined && !hasNotes([...keys, key]);
  const shown = all.filter((key) => showsAll || !isTuckedAway(key)).toSorted((one, other) => rank(one) - rank(other));
  const isGroup = (key: string) => {
    const [form = {}] = formsOf(group.properties?.[key] ?? {});
    return key === "wheel" || groupsOf(form.items ?? form).length > 0;
  };
  const field = (key: string) => (
    <Field key={key} keys={[...keys, key]} schema={group.properties?.[key] ?? {}} label={inWords(key)} />
  );
  return (
    <>
      {shown.filter((key) => key === "name").map(field)}
      {hasTypes && <TypeChoice keys={keys} schema={schema} label={label} />}
      <NotesAt
        belongs={(note) => startsWith(note.keys, keys) && ![...all, ...omit].includes(String(note.keys[keys.length]))}
      />
      {shown.filter((key) => key !== "name" && !isGroup(key)).map(field)}
      {all.some(isTuckedAway) && (
        <button
          type="button"
          class="more"
          aria-expanded={showsAll}
          data-tip={`Settings that few designs need: ${all.filter(isTuckedAway).map(inWords).join(", ")}.`}
          onClick={() => setShowsAll(!showsAll)}
        >
          {showsAll ? "Less" : "More"}
        </button>
      )}
      {shown.filter(isGroup).map(field)}
    </>
  );
}

function ShapeButtons({ keys }: { keys: Keys }) {
  return (
    <div class="buttons">
      <Button
        label="Centre on joint"
        tip="Move the shape so that its middle is on the joint."
        onClick={() => alignShape(keys, "centre")}
      />
      <Button
        label="Bottom on joint"
        tip="Move the shape so that it stands on the joint."
        onClick={() => alignShape(keys, "bottom")}
      />
    </div>
  );
}

function Group({ keys, schema, label }: Props) {
  const value = read(keys);
  const [only = {}, ...others] = groupsOf(schema);
  const isSwitch = mayBeLeftOut(schema) && others.length === 0;
  const isOn = isSettings(value) || isYes(value);
  const takesYes = formsOf(schema).some((form) => form.type === "boolean");
  const toggle = () => write(keys, isOn ? undefined : takesYes ? "true" : settingsFor(only, keys[0]));
  return (
    <fieldset class="group" aria-label={label}>
      <h3 data-tip={helpFor(schema, keys) + (isSwitch ? "\nTypical: not ticked." : "")}>
        {isSwitch ? (
          <label>
            <input type="checkbox" checked={isOn} onChange={toggle} /> {label}
          </label>
        ) : (
          label
        )}
      </h3>
      {isSwitch && !isOn ? (
        <NotesAt belongs={(note) => startsWith(note.keys, keys)} />
      ) : (
        <Fields keys={keys} schema={schema} label={label} />
      )}
      {keys[1] === "parts" && keys.some((key) => /^shapes?$/.test(String(key))) && value && (
        <ShapeButtons keys={keys} />
      )}
    </fieldset>
  );
}

function List({ keys, label, form }: InputProps) {
  const items = asList(read(keys));
  const schema = form.items ?? {};
  const [group] = groupsOf(schema);
  const append = () => {
    if (keys.at(-1) === "footprint" && items.length === 0) return write(keys, SQUARE);
    write(
      [...keys, items.length],
      group ? settingsFor(group, keys[0]) : (items.at(-1) ?? schema.prefixItems?.map(() => "0") ?? ""),
    );
  };
  return (
    <div class="stack">
      {items.map((_, index) => {
        const itemLabel = `${label} ${index + 1}`;
        const remove = () => write(items.length > 1 ? [...keys, index] : keys, undefined);
        return (
          <div key={itemLabel} class={group ? "listed" : "beside"}>
            {group ? (
              <Group keys={[...keys, index]} schema={schema} label={itemLabel} />
            ) : (
              <Input keys={[...keys, index]} label={itemLabel} form={schema} usual={undefined} />
            )}
            <Button icon="close" label={`Remove ${itemLabel}`} bare tip="Take this out of the list." onClick={remove} />
          </div>
        );
      })}
      <Button icon="add" label={`Add to ${label.toLowerCase()}`} tip="Make the list one longer." onClick={append} />
    </div>
  );
}

function Input(props: InputProps) {
  const { keys, form, usual } = props;
  const key = keys.at(-1);
  if (key === "name" && keys.length <= 4) return <Name {...props} />;
  if (key === "parent" || key === "part") return <PartChoice {...props} />;
  if (key === "file") return <MeshFile {...props} />;
  if (isPortKey(key)) return <Port {...props} />;
  if (form.title === "colour") return <Colour {...props} />;
  if (form.title === "axis") return <Axis {...props} />;
  if (form.enum)
    return <Choice {...props} options={form.enum.map((word) => [word, word.length < 3 ? word : inWords(word)])} />;
  if (form.type === "boolean" && usual !== null) return <Tick {...props} />;
  if (form.type === "boolean")
    return (
      <Choice
        {...props}
        options={[
          ["true", "Yes"],
          ["false", "No"],
        ]}
        tidy={(value) => (value ? String(isYes(value)) : "")}
      />
    );
  if (form.prefixItems) return form.prefixItems[0]?.prefixItems ? <Rows {...props} /> : <Tuple {...props} />;
  if (form.type === "array") return <List {...props} />;
  if (form.type === "object") return <Pairs {...props} />;
  return isSettings(read(keys)) ? <span class="quiet">Written out in the file</span> : <Scalar {...props} />;
}

function Field({ keys, schema, label }: Props) {
  const [form = {}] = formsOf(schema);
  if (groupsOf(schema).length > 0 && form.type !== "string") return <Group keys={keys} schema={schema} label={label} />;
  const input = <Input keys={keys} label={label} form={form} usual={schema.default} />;
  const holdsGroups = groupsOf(form.items ?? {}).length > 0;
  return (
    <>
      {holdsGroups ? (
        <div data-tip={helpFor(schema, keys)}>{input}</div>
      ) : (
        <Row label={label} tip={helpFor(schema, keys)}>
          {input}
        </Row>
      )}
      <NotesAt belongs={(note) => (holdsGroups ? areSame(note.keys, keys) : startsWith(note.keys, keys))} />
    </>
  );
}
