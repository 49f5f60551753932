import { useComputed, useSignalEffect } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { state, wish } from "../api/connection";
import { Drawer } from "../signals/Drawer";
import { followGamepad } from "../signals/gamepad";
import { matching, showsSignals } from "../signals/signals";
import { VIEW_MODES } from "../stage/View";
import { Pane, Viewport } from "../stage/Viewport";
import { Button } from "../ui/Button";
import { Boards } from "./Boards";
import { activePane, panes, showsBeams, wantedRobot } from "./choices";
import { liveShow } from "./LiveShow";
import { Pad } from "./Pad";
import { Panel } from "./Panel";
import { attachPointer } from "./pointing";
import { showsPanel, Toolbar } from "./Toolbar";

function closePane(id: number) {
  panes.value = panes.value.filter((pane) => pane.id !== id);
  activePane.value = panes.value.at(-1)?.id ?? 0;
}

function Panes() {
  const areSeveral = panes.value.length > 1;
  return (
    <div class="panes" data-count={panes.value.length}>
      {panes.value.map(({ id, mode }) => {
        const name = VIEW_MODES.find(([each]) => each === mode)?.[1];
        const activate = () => (activePane.value = id);
        return (
          <div
            key={id}
            class={areSeveral && id === activePane.value ? "cell active" : "cell"}
            onPointerDownCapture={activate}
            onFocusIn={activate}
          >
            <Pane mode={mode} label={`${name} view`} attach={attachPointer} />
            {areSeveral && (
              <div class="chip">
                {name}
                <Button icon="close" label="Close view" bare tip="Close this view." onClick={() => closePane(id)} />
              </div>
            )}
          </div>
        );
      })}
    </div>
  );
}

export function Window() {
  const hasNav2 = useComputed(() => Boolean(state.value?.plan));
  const waitingFor = useComputed(() => state.value?.waiting_for);
  useSignalEffect(() => {
    wish.value = {
      robot: wantedRobot.value,
      beams: showsBeams.value,
      panel: showsPanel.value,
      signals: showsSignals.value ? matching.value : null,
    };
  });
  useEffect(followGamepad, []);
  return (
    <>
      <Toolbar />
      <div class="columns">
        <Viewport show={liveShow}>
          <Panes />
          {hasNav2.value && <p class="chip goal-hint">Nav2 is there. Click the floor to send it a goal.</p>}
          {waitingFor.value && <p class="chip waiting">Waiting for {waitingFor.value}</p>}
          <Boards />
          <Pad />
        </Viewport>
        {showsPanel.value && <Panel />}
      </div>
      {showsSignals.value && <Drawer />}
    </>
  );
}
