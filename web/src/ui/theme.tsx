import { computed, effect, signal } from "@preact/signals";
import { Button } from "./Button";
import { storedSignal } from "./stored";

type Theme = "light" | "dark";

const preference = matchMedia("(prefers-color-scheme: dark)");
const ofSystem = signal<Theme>(preference.matches ? "dark" : "light");
preference.onchange = () => {
  ofSystem.value = preference.matches ? "dark" : "light";
};
const chosen = storedSignal<Theme | null>("theme", null);
const inAddress = (["light", "dark"] as const).find((it) => it === new URLSearchParams(location.search).get("theme"));
const forced = signal(inAddress);

export const theme = computed(() => forced.value ?? chosen.value ?? ofSystem.value);
effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

export function ThemeButton() {
  const other = theme.value === "dark" ? "light" : "dark";
  const change = () => {
    forced.value = undefined;
    chosen.value = other === ofSystem.value ? null : other;
  };
  return <Button icon={other} label="Theme" bare tip={`Change to the ${other} theme.`} onClick={change} />;
}
