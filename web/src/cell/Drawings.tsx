/** The plan and the side view. Their units are millimetres. */
import type { ComponentChildren } from "preact";
import type { Vector3 } from "three";
import { scene, state } from "../api/connection";
import type { Shape } from "../api/protocol";
import { DEGREES } from "../ui/format";
import { geometry } from "./CellShow";
import { arm, report } from "./report";

type Projection = (point: Vector3) => [number, number];

const LOWEST_TOOL = 50;
const mm = (metres: number) => Math.round(10_000 * metres) / 10;
/** Both look along -X with +Y to the right, so that what is above in one is above in the other. */
const fromAbove: Projection = ({ x, y }) => [mm(y), mm(x)];
const fromTheFront: Projection = ({ y, z }) => [mm(y), -mm(z)];

/** The obstacles, pieces and actors, each with its x, y, the height of its underside, and its yaw. */
function things(): Array<{ name: string; shape: Shape; at: number[] }> {
  const fixed = (scene.value?.scenery.fixtures ?? []).map(({ name, shape, pose: [x, y, yaw] }) => ({
    name: `obstacle ${name}`,
    shape,
    at: [x, y, 0, yaw],
  }));
  const moving = (scene.value?.movers ?? []).flatMap(({ name, shapes: [shape] }, index) => {
    const at = state.value?.movers[index];
    return shape && at ? [{ name, shape, at }] : [];
  });
  return [...fixed, ...moving].filter(({ shape }) => shape.type !== "map");
}

interface DrawingProps {
  label: string;
  note: string;
  box: string;
  project: Projection;
  children: ComponentChildren;
}

function Drawing({ label, note, box, project, children }: DrawingProps) {
  const { links = [], path = [], tool } = geometry.value ?? {};
  const [x, y] = tool ? project(tool) : [];
  return (
    <figure class="drawing">
      <figcaption>
        {label} <small>{note}</small>
      </figcaption>
      <svg viewBox={box} role="img" aria-label={label}>
        {children}
        <polyline class="path" points={path.map(project).join(" ")} />
        <polyline class="links" points={links.map(project).join(" ")} />
        {links.map(project).map(([across, down], index) => (
          <circle key={index} class="joint" cx={across} cy={down} r="17" />
        ))}
        {tool && <circle class="tool" cx={x} cy={y} r="13" />}
      </svg>
    </figure>
  );
}

export function Drawings() {
  const base = geometry.value?.base;
  const zone = report.value?.remote ? 0 : arm.value?.safety_zone;
  return (
    <div class="drawings">
      <Drawing label="Plan" note="+Y right, +X down" box="-850 -330 2000 1000" project={fromAbove}>
        {base && zone ? <circle class="zone" cx={mm(base.y)} cy={mm(base.x)} r={mm(zone)} /> : null}
        {things().map(({ name, shape, at: [x = 0, y = 0, , yaw = 0] }) => {
          const [length = 0, width = 0] = shape.size.map(mm);
          return (
            <rect
              key={name}
              transform={`translate(${mm(y)} ${mm(x)}) rotate(${-yaw * DEGREES})`}
              {...{ x: -width / 2, y: -length / 2, width, height: length }}
              rx={shape.type === "box" ? 0 : width / 2}
              fill={shape.color}
            />
          );
        })}
      </Drawing>
      <Drawing label="Side" note="+Y right, +Z up" box="-850 -920 2000 1000" project={fromTheFront}>
        {things().map(({ name, shape, at: [, y = 0, z = 0, yaw = 0] }) => {
          const [length = 0, depth = 0, height = 0] = shape.size.map(mm);
          const turned = Math.abs(length * Math.sin(yaw)) + Math.abs(depth * Math.cos(yaw));
          const width = shape.type === "box" ? turned : depth;
          const box = { x: mm(y) - width / 2, y: -mm(z) - height, width, height };
          return <rect key={name} {...box} fill={shape.color} opacity={height > 500 ? 0.25 : 1} />;
        })}
        <path class="floor" d="M-5000 0H5000" />
        <path class="zone" d={`M-5000 ${-LOWEST_TOOL}H5000`} />
        <text x="1140" y={-LOWEST_TOOL - 18}>
          {LOWEST_TOOL} mm
        </text>
      </Drawing>
    </div>
  );
}
