import { useSignal } from "@preact/signals";
import { useRef } from "preact/hooks";
import { fixed } from "./format";

interface Props {
  label: string;
  tip: string;
  unit: string;
  low: number;
  high: number;
  value: number;
  badge?: string | null;
  onInput(value: number): unknown;
}

const SETTLING_MS = 1000;

/** Its thumb stays where it was put for a moment, since what it moves takes time to get there. */
export function Slider({ label, tip, unit, low, high, value, badge, onInput }: Props) {
  const wanted = useSignal<number | null>(null);
  const timer = useRef<number | undefined>(undefined);
  const step = high - low > 20 ? 1 : 0.1;
  const move = (to: number) => {
    wanted.value = to;
    clearTimeout(timer.current);
    timer.current = setTimeout(() => (wanted.value = null), SETTLING_MS);
    onInput(Math.min(Math.max(to, low), high));
  };
  const onGrid = (round: (steps: number) => number, end: number) => round(Number((end / step).toFixed(6))) * step;
  return (
    <label class="slider" data-tip={tip}>
      <span>
        {label} {badge && <small>{badge}</small>}
      </span>
      <input
        type="range"
        aria-label={label}
        min={onGrid(Math.floor, low)}
        max={onGrid(Math.ceil, high)}
        step={step}
        value={wanted.value ?? value}
        onInput={(event) => move(event.currentTarget.valueAsNumber)}
      />
      <span class="value">
        {fixed(value, step < 1 ? 1 : 0)}
        {unit}
      </span>
    </label>
  );
}
