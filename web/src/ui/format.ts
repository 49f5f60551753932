export const DEGREES = 180 / Math.PI;

/** A number with a fixed count of decimals, and never "-0". */
export function fixed(value: number, decimals = 0): string {
  const rounded = Number(value.toFixed(decimals)) + 0;
  return rounded.toLocaleString("en-GB", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

const SPELLINGS: Record<string, string> = {
  led: "LED",
  imu: "IMU",
  gps: "GPS",
  pwm: "PWM",
  id: "ID",
  ur: "UR",
  fov: "field of view",
  color: "colour",
  h: "H",
  a: "A",
  b: "B",
};

/** A key or a type of the design file, in words: `top_speed` is "Top speed". */
export function inWords(key: string): string {
  const words = key.split("_").map((word) => SPELLINGS[word] ?? word);
  return capital(words.join(" ").replace("H bridge", "H-bridge"));
}

export const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
