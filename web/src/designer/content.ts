/** A design as its file has it, with every value as text. Nothing here changes a value in place. */

export type Value = string | null | Value[] | Settings;
export type Settings = { [key: string]: Value | undefined };
export type Keys = ReadonlyArray<string | number>;

export const isSettings = (value: unknown): value is Settings =>
  typeof value === "object" && value !== null && !Array.isArray(value);
export const asSettings = (value: unknown): Settings => (isSettings(value) ? value : {});
export const asList = (value: unknown): Value[] => (Array.isArray(value) ? value : []);
export const asText = (value: unknown): string => (typeof value === "string" ? value : "");

/** A choice as the loader compares it: letter case, hyphens and spaces make no difference. */
export const fold = (word: unknown) =>
  asText(word)
    .trim()
    .toLowerCase()
    .replace(/[-\s]+/g, "_");
export const isYes = (value: unknown) => /^(true|yes|on|y|t|1)$/.test(fold(value));
export const areSame = (one: unknown, other: unknown) => one === other || JSON.stringify(one) === JSON.stringify(other);
export const startsWith = (keys: Keys, start: Keys) => start.every((key, index) => keys[index] === key);

export function valueAt(root: Value | undefined, keys: Keys): Value | undefined {
  return keys.reduce((value, key) => (typeof key === "number" ? asList(value)[key] : asSettings(value)[key]), root);
}

/** A copy with another value at the keys. With undefined, the key or the item is removed. */
export function withValue<Root extends Value | undefined>(root: Root, keys: Keys, value: Value | undefined): Root {
  const [key, ...rest] = keys;
  if (key === undefined) return value as Root;
  if (value === undefined && valueAt(root, keys) === undefined) return root;
  const inner = withValue(valueAt(root, [key]), rest, value);
  if (typeof key === "number") return asList(root).toSpliced(key, 1, ...(inner === undefined ? [] : [inner])) as Root;
  const { [key]: _, ...others } = asSettings(root);
  return (inner === undefined ? others : { ...asSettings(root), [key]: inner }) as Root;
}

/** A default of the schema, as a file would have it. */
export function asWritten(usual: unknown): Value {
  if (Array.isArray(usual)) return usual.map(asWritten);
  if (isSettings(usual)) return Object.fromEntries(Object.entries(usual).map(([key, each]) => [key, asWritten(each)]));
  return usual === null || usual === undefined ? null : String(usual);
}

export const plainNumber = (number: number, decimals = 4) => String(Number(number.toFixed(decimals)) + 0);

const NUMBER_AND_UNIT = /^\s*([+-]?(?:\d[\d_]*\.?\d*|\.\d+)(?:e[+-]?\d+)?)(.*)$/i;

/** The number, and what is written after it. */
export function splitNumber(value: unknown): [number, string] | null {
  const [, number, after = ""] = asText(value).replace(/[−–]/, "-").match(NUMBER_AND_UNIT) ?? [];
  return number === undefined ? null : [Number(number.replaceAll("_", "")), after];
}

export function negated(value: Value): Value {
  const [number, after] = splitNumber(value) ?? [];
  return number ? `${-number}${after}` : value;
}
