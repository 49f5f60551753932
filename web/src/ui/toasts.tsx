import { signal } from "@preact/signals";
import { Button } from "./Button";

interface Toast {
  text: string;
  isTrouble: boolean;
}

const SHOWN_MS = 9000;
const toasts = signal<Toast[]>([]);

function dismiss(toast: Toast) {
  toasts.value = toasts.value.filter((each) => each !== toast);
}

export function tell(text: string, isTrouble = false) {
  const toast = { text, isTrouble };
  toasts.value = [...toasts.value.filter((each) => each.text !== text).slice(-2), toast];
  setTimeout(() => dismiss(toast), SHOWN_MS);
}

export function clearToasts() {
  toasts.value = [];
}

export const complain = (error: Error) => tell(error.message, true);

export function Toasts() {
  return (
    <div class="toasts" role="status">
      {toasts.value.map((toast) => (
        <div key={toast.text} class={toast.isTrouble ? "toast trouble" : "toast"}>
          <p>{toast.text}</p>
          <Button icon="close" label="Dismiss" bare tip="Hide this message." onClick={() => dismiss(toast)} />
        </div>
      ))}
    </div>
  );
}
