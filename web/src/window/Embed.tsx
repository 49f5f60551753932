import { useEffect } from "preact/hooks";
import { status, wish } from "../api/connection";
import { VIEW_MODES } from "../stage/View";
import { Pane, Viewport } from "../stage/Viewport";
import { showsBeams, showsTrail, showsWorld, wantedRobot } from "./choices";
import { liveShow } from "./LiveShow";

const query = new URLSearchParams(location.search);
const isOn = (key: string) => !/^(0|off|no|false)$/i.test(query.get(key) ?? "");

/** The 3D view alone, as its address asks. Nothing in it changes the simulation. */
export function Embed() {
  const asked = query.get("view")?.toLowerCase() ?? "orbit";
  const mode = VIEW_MODES.find(([each]) => each === asked)?.[0];
  useEffect(() => {
    showsBeams.value = isOn("beams");
    showsTrail.value = isOn("trail");
    showsWorld.value = isOn("world");
    wantedRobot.value = query.get("robot");
    wish.value = { robot: wantedRobot.value, beams: showsBeams.value, panel: false };
  }, []);
  return (
    <div class="app">
      <Viewport show={liveShow}>
        <Pane mode={mode ?? "orbit"} label="The simulation" />
      </Viewport>
      {!mode && (
        <p class="banner" role="alert">
          There is no view named “{asked}”. Choose from: {VIEW_MODES.map(([each]) => each).join(", ")}.
        </p>
      )}
      {status.value === "lost" && <p class="banner">Reconnecting…</p>}
    </div>
  );
}
