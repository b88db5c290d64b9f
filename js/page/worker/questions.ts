// The outcomes that ask the user for something: which pack, or which columns.
import type { Glance, Table } from "../../dist/index.js";
import type { Outcome } from "../job.js";
import { PACK_TITLES } from "../packs.js";
import { inPageWords } from "../wording.js";
import type { BasePolicy } from "./policies.js";
import { glanceAt, problemOf, type Work } from "./work.js";

/** A file may pass the pack of the others and yet fail its own, so no pack is picked for a mixture. */
export function refuseMixture(namesByPack: Map<string, string[]>): Outcome {
  const kinds = [...namesByPack].map(
    ([pack, names]) => `${PACK_TITLES[pack]}: ${names.join(", ")}`,
  );
  const advice = "Give one kind at a time, or choose one check for all under Check against, above.";
  const heading = "These files are of different kinds";
  return { is: "problem", heading, problem: [...kinds, advice].join("\n"), remedy: "pack" };
}

/** The usual headings of a user's own policy may be last month's, so its fields go by name. */
function withPlainLabels(table: Table): Table {
  const fields = table.fields.map((each) => ({
    ...each,
    usual_heading: each.field.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase()),
  }));
  return { ...table, fields };
}

export function askForPack(first: Glance | undefined): Outcome {
  const problem = "No check seems to be made for this file. Choose one for Check against, above.";
  if (first?.table) return { is: "columns", table: first.table, problem };
  return { is: "problem", problem, heading: "What is this file?", remedy: "pack" };
}

export async function askForColumns(
  work: Work,
  base: BasePolicy,
  problem: string,
): Promise<Outcome> {
  const { documents, mapping, sheet, encoding } = work.choices;
  const input = base.loaded.tables.input as { encoding?: string; sheet?: string } | undefined;
  const options = {
    policy: base.loaded,
    sheet: sheet || mapping?.sheet || input?.sheet || undefined,
    encoding: encoding || input?.encoding,
  };
  const seen = await glanceAt(work, documents[0] as File, options).catch((error) => {
    if (!problem) throw error;
  });
  const table = seen?.table;
  if (!table?.fields.length) return problemOf(problem || `${base.title} reads no columns.`);
  const labelled = base.text ? withPlainLabels(table) : table;
  return { is: "columns", table: labelled, problem: inPageWords(problem) };
}
