import { Icon, type IconName } from "./Icon";

interface Props {
  label: string;
  /** What it does. Every button says so on hover. */
  tip: string;
  onClick(): unknown;
  icon?: IconName;
  /** Whether only its icon shows: always, or when the window is narrow. */
  bare?: boolean | "narrow";
  pressed?: boolean;
  disabled?: boolean;
  primary?: boolean;
}

/** A disabled one stays in reach of the pointer and the keyboard, so that its tip can say why. */
export function Button({ label, tip, onClick, icon, bare, pressed, disabled, primary }: Props) {
  return (
    <button
      type="button"
      class={primary ? "button primary" : "button"}
      data-tip={tip}
      aria-label={label}
      aria-pressed={pressed}
      aria-disabled={disabled}
      onClick={() => disabled || onClick()}
    >
      {icon && <Icon name={icon} />}
      {bare !== true && <span class={bare ? "when-wide" : ""}>{label}</span>}
    </button>
  );
}

interface ChoiceProps<Value> {
  label: string;
  value: Value;
  options: ReadonlyArray<readonly [value: Value, label: string, tip: string]>;
  onChange(value: Value): void;
}

export function Segments<Value>({ label, value, options, onChange }: ChoiceProps<Value>) {
  return (
    <fieldset class="segments" aria-label={label}>
      {options.map(([each, name, tip]) => (
        <Button key={name} label={name} tip={tip} pressed={each === value} onClick={() => onChange(each)} />
      ))}
    </fieldset>
  );
}
