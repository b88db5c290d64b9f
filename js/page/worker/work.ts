// What the kinds of job share.
import { type Glance, type GlanceOptions, glance, VetboxError } from "../../dist/index.js";
import { toText } from "../../dist/wasm/heap.js";
import type { Facts, Job, Outcome } from "../job.js";
import { inPageWords, remedyFor } from "../wording.js";
import { type Desk, EXIT_ERROR, type Printed } from "./desk.js";

export interface Work extends Job {
  desk: Desk;
  /** Filled in as the job goes, so that the page has them even if it then fails. */
  facts: Facts;
  tell(progress: string, share?: number): void;
}

/** The extensions that some reader takes, or for which it can say what to export instead. */
export const KNOWN_EXTENSIONS =
  /\.(json|toml|ya?ml|jsonl|ndjson|md|markdown|[ct]sv|xls[xmb]?|ods|xer|xml|pmxml|mpp|diff|patch)$/i;

const KINDS_OF_FILE =
  "It reads exports of P6 (.xer, .xml) and MS Project (.xml), workbooks (.xlsx), CSV and JSON.";

export class UnknownKind extends VetboxError {}

/** This is how Excel saves a plain CSV file in most of Europe and the Americas. */
const AS_WESTERN = { label: "Read it as Western European", change: { encoding: "windows-1252" } };

export function problemOf(message: string): Outcome {
  const placed = message.replace(/^(.*?):(\d+):\d+: /gm, "$1, line $2: ");
  const offer = message.includes("as in --encoding windows-1252") ? AS_WESTERN : undefined;
  return { is: "problem", problem: inPageWords(placed), remedy: remedyFor(message), offer };
}

export async function glanceAt(work: Work, file: File, more: GlanceOptions = {}): Promise<Glance> {
  const { format, encoding, sheet } = work.choices;
  work.tell(`Reading ${file.name}`);
  try {
    return await glance(file, {
      format: format || undefined,
      encoding: encoding || undefined,
      sheet: sheet || undefined,
      ...more,
    });
  } catch (error) {
    if (format || KNOWN_EXTENSIONS.test(file.name)) throw error;
    throw new UnknownKind(`${file.name} is not a kind of file that vetbox reads. ${KINDS_OF_FILE}`);
  }
}

/** Adds a sentence to the summary, and makes that stand out. */
export function caution({ facts }: Work, sentence: string): void {
  facts.summary = `${facts.summary} ${sentence}`.trim();
  facts.isWeighty = true;
}

export function projectsOf(seen: Glance | undefined): string[] {
  return (seen?.projects ?? []).map((each) => each.project).filter(Boolean);
}

export function reportOrProblem({ code, out, complaint }: Printed): Outcome {
  return code === EXIT_ERROR ? problemOf(complaint) : { is: "report", html: toText(out) };
}
