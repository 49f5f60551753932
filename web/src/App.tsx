import { useEffect } from "preact/hooks";
import { status } from "./api/connection";
import { Designer } from "./designer/Designer";
import { opened } from "./designer/draft";
import { resumeDesigner } from "./designer/session";
import { Dialogs } from "./ui/dialogs";
import { Tooltip } from "./ui/Tooltip";
import { Toasts } from "./ui/toasts";
import { Window } from "./window/Window";

export function App() {
  useEffect(() => void resumeDesigner(), []);
  return (
    <div class="app">
      {opened.value ? <Designer /> : <Window />}
      {status.value === "lost" && (
        <p class="banner" role="alert">
          The simulator is not answering. Reconnecting…{opened.value && " Your edits are kept."}
        </p>
      )}
      <Toasts />
      <Dialogs />
      <Tooltip />
    </div>
  );
}
