// What the page asks of its worker, and what comes back. Start with this file.
//
// main.ts keeps the user's choices and sends them as a job whenever one changes. worker/ does the
// job with the WebAssembly module, and keeps nothing. view/ draws the parts of the page. The
// report itself is the HTML that the C code writes.
import type { Table } from "../dist/index.js";

/** Which column of a sheet holds each field, as the user has pointed them out. */
export interface Mapping {
  sheet: string;
  fields: { field: string; required: boolean; column: string; heading: string | undefined }[];
  /** Optional fields for which the pack would take a column that the user has turned down. */
  dropped: string[];
}

/** The choices that are typed, or picked from a list. An empty one leaves the matter to vetbox. */
export const TEXT_CHOICES = [
  "pack",
  "pairing",
  "project",
  "baselineProject",
  "sheet",
  "dates",
  "decimal",
  "encoding",
  "format",
  "asOf",
  "expect",
] as const;

export type TextChoice = (typeof TEXT_CHOICES)[number];

/** All that the user has given or chosen. */
export interface Choices extends Record<TextChoice, string> {
  documents: File[];
  trace: File | undefined;
  /** A policy, and the parents and schemas that it names. */
  policyFiles: File[];
  baseline: File | undefined;
  references: Record<string, File>;
  mapping: Mapping | undefined;
}

/** The value of `pack` that stands for the user's own policy. */
export const OWN_POLICY = "own";

/** What a job is to produce: something to show, or a file to save. */
export type Wish =
  | { for: "report" | "columns" | "findings" | "table" | "policy" }
  | { for: "trace"; document: number };

export interface Job {
  choices: Choices;
  wish: Wish;
  /** When the report was asked for, so that what is saved later is of the same day. */
  moment: Date;
}

/** What the worker learnt on its way, from which the page offers the choices that make sense. */
export interface Facts {
  mode: "single" | "portfolio" | "comparison" | "trace";
  /** One or two sentences that say what was done, and what was picked for the user. */
  summary: string;
  /** Whether the summary bears on the verdict, and so must not be overlooked. */
  isWeighty?: boolean;
  pack: string;
  /** The names of the documents that are checked. */
  names: string[];
  family?: string;
  arePairedSchedules?: boolean;
  projects?: string[];
  baselineProjects?: string[];
  sheets?: string[];
  references?: string[];
}

/** A button that makes the likeliest change for the user. */
export interface Offer {
  label: string;
  change: Partial<Choices>;
}

export function factsBeforeWork({ trace, documents, pack }: Choices): Facts {
  const mode = trace ? "trace" : documents.length > 1 ? "portfolio" : "single";
  return { mode, summary: "", pack, names: documents.map((each) => each.name) };
}

/** How a job ends. */
export type Outcome =
  | { is: "report"; html: string }
  | { is: "columns"; table: Table; problem: string }
  | { is: "problem"; problem: string; heading?: string; remedy?: TextChoice; offer?: Offer }
  | { is: "file"; name: string; contents: Blob };

export type Reply = { progress: string; share?: number } | { outcome: Outcome; facts: Facts };
