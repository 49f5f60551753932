/** The controls for values that are small tables. */
import { Button } from "../ui/Button";
import { asSettings, fold, type Value } from "./content";
import { read, write } from "./draft";
import { commaSeparated, type InputProps, Text, Tuple } from "./inputs";

const CALIBRATION = [
  ["1", "-90"],
  ["180", "90"],
];

/** Pairs whose keys are the user's own. */
export function Pairs({ keys, label }: InputProps) {
  const pairs = Object.entries(asSettings(read(keys)));
  const put = (index: number, pair: Array<[string, Value | undefined]>, gesture?: object) => {
    const next = pairs.toSpliced(index, 1, ...pair);
    if (new Set(next.map(([key]) => key)).size === next.length)
      write(keys, next.length ? Object.fromEntries(next) : undefined, gesture);
  };
  const split = (text: string) => (text.includes(",") ? text.split(",").map((each) => each.trim()) : text);
  return (
    <div class="stack">
      {pairs.map(([key, value], index) => (
        <div key={index} class="beside">
          <Text
            label={`${label} ${index + 1} key`}
            value={key}
            onText={(text, gesture) => put(index, [[text, value]], gesture)}
          />
          <Text
            label={`${label} ${index + 1} value`}
            value={commaSeparated(value)}
            onText={(text, gesture) => put(index, [[key, split(text)]], gesture)}
          />
          <Button
            icon="close"
            label={`Remove ${label} ${index + 1}`}
            bare
            tip="Take this pair out."
            onClick={() => put(index, [])}
          />
        </div>
      ))}
      <Button
        icon="add"
        label={`Add to ${label.toLowerCase()}`}
        tip="Add a pair."
        onClick={() => put(pairs.length, [["", ""]])}
      />
    </div>
  );
}

/** The two rows of a calibration. */
export function Rows({ keys, label, form }: InputProps) {
  if (read(keys) === undefined)
    return (
      <Button
        label="Calibrate"
        tip="Say which servo position gives which joint value."
        onClick={() => write(keys, CALIBRATION)}
      />
    );
  return (
    <div class="stack">
      <small class="tuple headings">
        <span>Servo position</span>
        <span>
          Joint,{" "}
          {fold(read([...keys.slice(0, -2), "joint", "type"])) === "prismatic" || keys.includes("slide") ? "mm" : "°"}
        </span>
      </small>
      {form.prefixItems?.map((row, index) => {
        const rowLabel = `${label} ${index + 1}`;
        return (
          <Tuple
            key={rowLabel}
            keys={[...keys, index]}
            label={rowLabel}
            form={row}
            usual={CALIBRATION[index]}
            names={["servo position", "joint value"]}
          />
        );
      })}
      <Button
        label="Use the default"
        tip="The ends of the servo range are -90 and 90."
        onClick={() => write(keys, undefined)}
      />
    </div>
  );
}
