import { useEffect, useRef } from "preact/hooks";
import { restBetweenFrames, scene, status } from "../api/connection";
import { address } from "../api/http";
import type { Device, DeviceState } from "../api/protocol";
import { Button } from "../ui/Button";
import { inWords } from "../ui/format";
import { Slider } from "../ui/Slider";
import { command } from "./choices";
import { picturesChanged } from "./LiveShow";
import { press } from "./pointing";

const FULL_ANALOG = 4095;
const BETWEEN_PICTURES_MS = 60;

interface Names {
  robot: string;
  device: string;
}

/** It asks for one picture after another. A stream would hold one of the six connections that a browser allows. */
function CameraPicture({ robot, device, view: [across, down] }: Names & { view: [number, number] }) {
  const image = useRef<HTMLImageElement>(null);
  useEffect(() => {
    let shown = -1;
    const refresh = () => {
      const picture = image.current;
      if (!picture?.complete || status.value !== "open" || document.hidden || !picture.checkVisibility()) return;
      if (shown === picturesChanged.value && picture.naturalWidth) return;
      shown = picturesChanged.value;
      picture.src = address("api/camera.jpg", { robot, device, at: `${Date.now()}` });
    };
    const timer = setInterval(refresh, BETWEEN_PICTURES_MS + 2 * restBetweenFrames.value);
    return () => clearInterval(timer);
  }, [robot, device]);
  return (
    <a
      class="picture"
      href={address("api/camera.mjpeg", { robot, device })}
      target="_blank"
      rel="noreferrer"
      data-tip="Open this camera's MJPEG stream. OpenCV takes its address as a video source."
    >
      <img ref={image} alt={`What ${device} sees`} style={{ aspectRatio: Math.tan(across / 2) / Math.tan(down / 2) }} />
    </a>
  );
}

function HoldButton({ robot, device }: Names) {
  const letGo = useRef<(() => void) | null>(null);
  const down = () => {
    letGo.current ??= press(robot, device);
  };
  const up = () => {
    letGo.current?.();
    letGo.current = null;
  };
  useEffect(() => up, []);
  return (
    <button
      type="button"
      class="button"
      data-tip="Press it for as long as you hold this down."
      onPointerDown={down}
      onPointerUp={up}
      onPointerLeave={up}
      onKeyDown={(event) => [" ", "Enter"].includes(event.key) && down()}
      onKeyUp={up}
      onBlur={up}
    >
      Hold
    </button>
  );
}

export function DeviceCard({ robot, device, now }: { robot: string; device: Device; now: DeviceState }) {
  const names = { robot, device: device.name };
  const kind = inWords(device.type);
  return (
    <section class="device" aria-label={device.name}>
      <header>
        <h3>
          {device.name} {kind !== device.name && <small>{kind}</small>}
        </h3>
        {now.held !== null && (
          <>
            <HoldButton {...names} />
            <Button
              label="Toggle"
              tip="Press it until you click here again."
              pressed={now.held}
              onClick={() => command("set_button", { ...names, pressed: !now.held })}
            />
          </>
        )}
      </header>
      {device.view && <CameraPicture {...names} view={device.view} />}
      {now.level !== null && (
        <Slider
          label={device.name}
          tip="What its port reads, from 0 to 4095."
          unit=""
          low={0}
          high={FULL_ANALOG}
          value={now.level}
          onInput={(value) => command("set_analog", { ...names, value })}
        />
      )}
      <dl>
        {now.outputs.map(({ name, topic, text }) => (
          <div key={name}>
            <dt data-tip={scene.value?.ros ? "Its ROS topic." : "Its topic, when vrobot runs with ROS."}>
              {topic || name}
            </dt>
            <dd>{text}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
