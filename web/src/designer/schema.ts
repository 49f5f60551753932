/** Reads the JSON Schema of a design, from which every form is made. */
import { signal } from "@preact/signals";
import type { Catalogue } from "../api/protocol";
import { asSettings, asText, fold, type Keys, plainNumber, splitNumber, type Value, valueAt } from "./content";

export interface Schema {
  $ref?: string;
  $defs?: Record<string, Schema>;
  anyOf?: Schema[];
  type?: string | string[];
  title?: string;
  description?: string;
  default?: unknown;
  const?: string;
  enum?: string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  prefixItems?: Schema[];
  minimum?: number;
  maximum?: number;
  "x-unit"?: string;
}

export const catalogue = signal<Catalogue | null>(null);
const root = () => (catalogue.value?.schema ?? {}) as Schema;

/** Every form that a value may take, other than none. */
export function formsOf(schema: Schema): Schema[] {
  if (schema.$ref) return formsOf(root().$defs?.[schema.$ref.split("/").at(-1) ?? ""] ?? {});
  return schema.anyOf ? schema.anyOf.flatMap(formsOf) : schema.type === "null" ? [] : [schema];
}

export const mayBeLeftOut = (schema: Schema) => schema.default === null;
export const typeOf = (form: Schema) => form.properties?.type?.const;
export const groupsOf = (schema: Schema) => formsOf(schema).filter((form) => form.properties);

/** The group of settings that a value is: the one that its `type` names, or else the first. */
export function groupFor(schema: Schema, value: Value | undefined): Schema {
  const groups = groupsOf(schema);
  return groups.find((group) => typeOf(group) === fold(asSettings(value).type)) ?? groups[0] ?? {};
}

export function schemaAt(design: Value, keys: Keys): Schema {
  return keys.reduce<Schema>((schema, key, depth) => {
    if (typeof key === "number") return formsOf(schema)[0]?.items ?? {};
    return groupFor(schema, valueAt(design, keys.slice(0, depth))).properties?.[key] ?? {};
  }, root());
}

/** How many bare units there are in the unit that is written after a number. */
function sizeOf(unit: string, bareUnit: string): number {
  return Object.entries(catalogue.value?.units[bareUnit] ?? {}).find(([each]) => fold(each) === fold(unit))?.[1] ?? 1;
}

export function inBareUnits(value: Value | undefined, bareUnit: string): number {
  const [number, unit] = splitNumber(value) ?? [0, ""];
  return number * sizeOf(unit, bareUnit);
}

/** A number of bare units, written in the unit that the value before it had. One that is the same keeps its text. */
export function rewritten(before: Value | undefined, number: number, bareUnit: string): string {
  const [, unit] = splitNumber(before) ?? [0, ""];
  if (Math.abs(number - inBareUnits(before, bareUnit)) < 1e-3) return asText(before) || "0";
  return plainNumber(number / sizeOf(unit, bareUnit), sizeOf(unit, bareUnit) > 1 ? 6 : 3) + unit;
}
