// The options of a judgement, and their form as vetbox.h takes them.
import { VetboxError } from "./errors.js";
import type { Document } from "./inputs.js";
import type { Pointer } from "./wasm/heap.js";
import type { Call } from "./wasm/instance.js";

/** How to read a file. Each is the flag of `vetbox validate` with that name. */
export interface ReadOptions {
  /** As --input-format, where the name's extension does not tell. */
  format?: string;
  encoding?: string;
  project?: string;
}

export interface ValidateOptions extends ReadOptions {
  sheet?: string;
  /** For a field of a sheet, its heading or its letter. */
  columns?: Record<string, string>;
  baseline?: Document;
  baselineProject?: string;
  refs?: Record<string, Document>;
  /** A date such as "2027-03-31", or "today". */
  asOf?: string;
}

export const READ_OPTIONS = ["format", "encoding", "project"];
export const VALIDATE_OPTIONS = [
  ...READ_OPTIONS,
  "sheet",
  "columns",
  "baseline",
  "baselineProject",
  "refs",
  "asOf",
];

/** The values of vetbox_option_kind. */
const KINDS = {
  format: 1,
  encoding: 2,
  project: 3,
  asOf: 5,
  keep: 6,
  positions: 7,
  damage: 8,
  baselineProject: 9,
  sheet: 10,
  column: 11,
};

export type TextOption = [keyof typeof KINDS, string];

/** A misspelt option would otherwise be ignored, and with it a demand that the caller relies on. */
export function refuseUnknown(given: object, known: string[]): void {
  const unknown = Object.keys(given).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new VetboxError(`there is no option "${unknown}"; the options are ${known.join(", ")}`);
}

export function demandText(name: string, value: unknown): string {
  if (typeof value !== "string") throw new VetboxError(`the option ${name} must be a string`);
  return value;
}

export function textOptions(given: ValidateOptions): TextOption[] {
  const names = ["format", "encoding", "project", "sheet", "baselineProject", "asOf"] as const;
  const plain = names
    .filter((name) => given[name] !== undefined)
    .map((name): TextOption => [name, demandText(name, given[name])]);
  const columns = Object.entries(given.columns ?? {}).map(
    ([field, heading]): TextOption => ["column", `${field}=${demandText("columns", heading)}`],
  );
  return [...plain, ...columns];
}

/** @internal */
export function optionList(call: Call, options: TextOption[]): Pointer {
  return call.list(options.map(([name, value]) => [KINDS[name], call.text(value)]));
}
