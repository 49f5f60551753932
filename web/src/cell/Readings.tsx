import { DEGREES, fixed } from "../ui/format";
import { report } from "./report";

const JOINTS = ["Base", "Shoulder", "Elbow", "Wrist 1", "Wrist 2", "Wrist 3"];
const TOOL = ["X", "Y", "Z", "RX", "RY", "RZ"];

const shown = (value: number | undefined, factor: number, decimals: number, unit: string) =>
  value === undefined ? "–" : fixed(value * factor, decimals) + unit;

export function Readings() {
  const { joints = [], joint_speeds: speeds = [], tool_pose: pose = [] } = report.value ?? {};
  return (
    <section class="numbers">
      <table aria-label="Joints" data-tip="Registers 270 to 275, and 280 to 285.">
        <caption>Joints</caption>
        <tbody>
          {JOINTS.map((name, index) => (
            <tr key={name}>
              <th>{name}</th>
              <td>{shown(joints[index], DEGREES, 1, "°")}</td>
              <td>{shown(speeds[index], DEGREES, 0, "°/s")}</td>
            </tr>
          ))}
        </tbody>
      </table>
      <table aria-label="Tool pose" data-tip="Registers 400 to 405: the flange's position and rotation vector.">
        <caption>Tool pose</caption>
        <tbody>
          {TOOL.map((name, index) => (
            <tr key={name}>
              <th>{name}</th>
              <td>{index < 3 ? shown(pose[index], 1000, 1, " mm") : shown(pose[index], 1, 3, " rad")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
