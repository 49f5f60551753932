import { Button } from "../ui/Button";
import { DEGREES } from "../ui/format";
import { Icon } from "../ui/Icon";
import { Slider } from "../ui/Slider";
import { duplicate, isListItem, remove } from "./actions";
import { poses, selectedLinks } from "./DraftShow";
import { draft, selection } from "./draft";
import { Fields } from "./Form";
import { IN_TREE, itemFor } from "./items";
import { schemaAt } from "./schema";

/** A design that is open here has any URDF spelt out. */
const OF_A_URDF = ["urdf", "xacro_args", "package_paths", "apply_acceleration_limits", "remove"];

function Previews() {
  const moving = selectedLinks.value.filter(({ joint }) => joint && !joint.follows);
  return moving.map(({ name, joint }) => {
    if (!joint || !name) return null;
    const scale = joint.slides ? 1000 : DEGREES;
    const [low, high] = joint.limits ?? [-Math.PI, Math.PI];
    const pose = (value: number) => {
      poses.value = new Map(poses.value).set(name, value / scale);
    };
    const tip = `Try the joint out, in ${joint.slides ? "millimetres" : "degrees"}. This is not saved, and the running robot does not move.`;
    return (
      <Slider
        key={name}
        label={moving.length > 1 ? `Preview ${name}` : "Preview"}
        tip={tip}
        unit={joint.slides ? " mm" : "°"}
        low={low * scale}
        high={high * scale}
        value={scale * (poses.value.get(name) ?? joint.home)}
        onInput={pose}
      />
    );
  });
}

export function Inspector() {
  const item = itemFor(selection.value);
  if (!item) return null;
  const { keys, label, icon } = item;
  return (
    <aside class="side inspector" aria-label="Inspector">
      <header>
        <Icon name={icon} />
        <h2>{label}</h2>
        {isListItem(keys) && (
          <>
            <Button
              icon="copy"
              label="Copy"
              bare
              tip="Copy it and all that it carries, on free ports (Ctrl+D)."
              onClick={() => duplicate(false)}
            />
            <Button
              icon="mirror"
              label="Mirror"
              tip="Copy it to the other side: Y changes sign, Left becomes Right, and a continuous servo is inverted. A mesh is not reflected."
              onClick={() => duplicate(true)}
            />
            <Button
              icon="delete"
              label="Delete"
              bare
              tip="Delete it and all that it carries. It asks first (Delete)."
              onClick={remove}
            />
          </>
        )}
      </header>
      <div key={keys.join()} class="form">
        <Previews />
        <Fields
          keys={keys}
          schema={schemaAt(draft.value, keys)}
          label={String(keys[1] ?? keys[0]).replace(/s$/, "")}
          omit={
            keys.length === 1
              ? [...IN_TREE, ...OF_A_URDF]
              : keys[1] === "floor" && draft.value.world.map
                ? ["size"]
                : []
          }
        />
      </div>
    </aside>
  );
}
