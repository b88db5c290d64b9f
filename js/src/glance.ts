// What a file is, before any judgement. The page uses this to pick a pack and to show a sheet.
import { type FileInput, fileOf, inputOf } from "./inputs.js";
import { compiledPolicy, start, withCall } from "./library.js";
import { optionList, refuseUnknown, textOptions } from "./options.js";
import { type PolicySource, policyFiles } from "./policy.js";

export interface GlanceOptions {
  format?: string;
  encoding?: string;
  sheet?: string;
  /** Whose columns to look for in a sheet. The default is the likeliest pack. */
  policy?: PolicySource;
}

export interface TableField {
  field: string;
  usual_heading: string;
  required: boolean;
  /** Its letters, or null if none was found. */
  column: string | null;
  /** Whether no heading settled it, so that a person must confirm it. */
  guessed: boolean;
}

export interface Table {
  sheet: string;
  header_row: number;
  row_count: number;
  /** The first rows that are not empty. Each has its cells by their letters. */
  rows: { number: number; cells: Record<string, string> }[];
  fields: TableField[];
}

export interface Glance {
  format: string;
  family: "tree" | "sheet" | "schedule";
  /** Of a sheet, if no policy was given and some pack fits. */
  pack?: string;
  sheets?: string[];
  table?: Table;
  /** Of a schedule. */
  projects?: { project: string; data_date: string }[];
  /** Of any other document: its first four levels, with null in place of each value. */
  outline?: unknown;
}

/** Describes a file, and rejects if it cannot be read at all. */
export async function glance(file: FileInput, options: GlanceOptions = {}): Promise<Glance> {
  refuseUnknown(options, ["format", "encoding", "sheet", "policy"]);
  const source = await fileOf(file, "the document");
  const policy = options.policy && (await policyFiles(options.policy));
  await start();
  return withCall((call) => {
    const given = [
      policy ? compiledPolicy(call, policy) : 0,
      call.struct(inputOf(call, source)),
      optionList(call, textOptions(options)),
    ];
    return JSON.parse(
      call.textFrom((json) => call.c.vetbox_input_glance(...given, json, call.error)),
    );
  });
}
