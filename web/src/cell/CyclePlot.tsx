import { fixed } from "../ui/format";
import { report } from "./report";

const [WIDTH, HEIGHT, LEFT, TOP] = [300, 76, 32, 6];
const [FEWEST_BARS, MOST_BARS] = [12, 40];
const SECONDS_IN_A_TICK = 10;

export function CyclePlot() {
  const { cycle_times = [], parts_taken: taken = 0, parts_per_minute: rate } = report.value ?? {};
  const times = cycle_times.slice(-MOST_BARS);
  const top = SECONDS_IN_A_TICK * Math.ceil(Math.max(1, ...times) / SECONDS_IN_A_TICK);
  const pitch = (WIDTH - LEFT) / Math.max(times.length, FEWEST_BARS);
  const level = (seconds: number) => TOP + HEIGHT * (1 - seconds / top);
  const last = times.at(-1);
  return (
    <section aria-label="Cycle times">
      <h2>Cycle times</h2>
      <dl class="figures">
        <div data-tip="Rising edges of register 131.">
          <dt>Parts taken</dt>
          <dd>{fixed(taken)}</dd>
        </div>
        <div data-tip="From one part's being taken to the next one's.">
          <dt>Last part</dt>
          <dd>{last ? `${fixed(last, 2)} s` : "–"}</dd>
        </div>
        <div data-tip="Over the last five.">
          <dt>Parts a minute</dt>
          <dd>{rate ? fixed(rate, 1) : "–"}</dd>
        </div>
      </dl>
      <svg class="plot" viewBox={`0 0 ${WIDTH} ${HEIGHT + 2 * TOP}`} role="img" aria-label="Seconds for each part">
        {[0, top / 2, top].map((seconds) => (
          <g key={seconds}>
            <path d={`M${LEFT} ${level(seconds)}H${WIDTH}`} />
            <text x={LEFT - 4} y={level(seconds) + 3}>
              {seconds} s
            </text>
          </g>
        ))}
        {times.map((seconds, index) => {
          const part = taken - times.length + 1 + index;
          const box = { x: LEFT + (index + 0.15) * pitch, y: level(seconds), width: 0.7 * pitch };
          const tip = `Part ${part}: ${fixed(seconds, 2)} s`;
          return <rect key={part} {...box} height={level(0) - level(seconds)} data-tip={tip} />;
        })}
      </svg>
    </section>
  );
}
