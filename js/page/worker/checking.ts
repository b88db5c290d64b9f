// Checks one document, or several for a portfolio.
import type { Glance, ReportJson } from "../../dist/index.js";
import { toText } from "../../dist/wasm/heap.js";
import { type Outcome, OWN_POLICY } from "../job.js";
import { counted, inPageWords, isAboutColumns } from "../wording.js";
import { EXIT_ERROR, flagsOf, type Printed } from "./desk.js";
import { likelyPack } from "./likely_pack.js";
import { type BasePolicy, basePolicy, MAPPED_POLICY, mappedPolicy } from "./policies.js";
import { glanceAt, problemOf, projectsOf, type Work } from "./work.js";

/** The pack that most of the files are for, and how many seem to be for another. */
async function pickPack(seen: Glance[]): Promise<[string | undefined, number]> {
  const votes = (await Promise.all(seen.map(likelyPack))).filter((pack) => pack !== undefined);
  const votesFor = (pack: string | undefined) => votes.filter((each) => each === pack).length;
  const [winner] = [...new Set(votes)].sort((a, b) => votesFor(b) - votesFor(a));
  return [winner, votes.length - votesFor(winner)];
}

function askForPack(first: Glance | undefined): Outcome {
  const problem = "No check seems to be made for this file. Choose one for Check against, above.";
  if (first?.table) return { is: "columns", table: first.table, problem };
  return { is: "problem", problem, heading: "What is this file?", remedy: "pack" };
}

async function askForColumns(work: Work, base: BasePolicy, problem: string): Promise<Outcome> {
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
  return { is: "columns", table, problem: inPageWords(problem) };
}

async function flagsFor(work: Work, base: BasePolicy): Promise<string[]> {
  const { choices, desk } = work;
  const mapped = mappedPolicy(base, choices);
  const references: string[] = [];
  for (const [name, file] of Object.entries(choices.references)) {
    if (work.facts.references?.includes(name)) {
      references.push(`--ref=${name}=${await desk.place(file)}`);
    }
  }
  const flags = flagsOf({
    policy: mapped ? await desk.place(new File([mapped], MAPPED_POLICY)) : base.path,
    baseline: choices.baseline && (await desk.place(choices.baseline)),
    "baseline-project": choices.baselineProject,
    "input-format": choices.format,
    "as-of": choices.asOf,
    encoding: choices.encoding,
    project: choices.project,
    sheet: choices.mapping ? undefined : choices.sheet,
  });
  return [...flags, ...references];
}

function stemOf(documents: File[]): string {
  return documents.length > 1 ? "portfolio" : (documents[0] as File).name.replace(/\.\w+$/, "");
}

function fileOutcome(name: string, bytes: Uint8Array | undefined, printed: Printed): Outcome {
  if (!bytes?.length) return problemOf(printed.complaint);
  return { is: "file", name, contents: new Blob([bytes as Uint8Array<ArrayBuffer>]) };
}

/** The error of a document that could not be read at all, so that it has no report to speak of. */
function wholeError({ out, complaint }: Printed): { message: string; placed: string } | undefined {
  if (!out.length) return { message: complaint, placed: complaint };
  const { errors, counts, document } = JSON.parse(toText(out)) as ReportJson;
  const [first] = errors;
  if (counts.checked || !first) return undefined;
  const line = first.line && !first.message.startsWith("cell ") ? `, line ${first.line}` : "";
  return { message: first.message, placed: `${first.file ?? document}${line}: ${first.message}` };
}

/** The family is unknown if only the policy knows the file's encoding. */
function mayBeSheet({ facts }: Work): boolean {
  return (facts.family ?? "sheet") === "sheet";
}

async function report(work: Work, base: BasePolicy, flags: string[]): Promise<Outcome> {
  const { desk } = work;
  const paths = await desk.placeAll(work.choices.documents);
  const traces = `--trace-dir=${desk.freePath("traces")}`;
  const printed = await desk.run("validate", [...flags, "--format=html", traces], paths);
  if (printed.code === EXIT_ERROR && paths.length === 1) {
    const error = wholeError(await desk.run("validate", [...flags, "--json"], paths));
    if (error && mayBeSheet(work) && isAboutColumns(error.message)) {
      return askForColumns(work, base, error.message);
    }
    if (error) return problemOf(error.placed);
  }
  const html = toText(printed.out);
  return html ? { is: "report", html } : problemOf(printed.complaint);
}

async function fulfil(work: Work, base: BasePolicy): Promise<Outcome> {
  const { desk, wish, choices } = work;
  if (wish.for === "columns") return askForColumns(work, base, "");
  if (wish.for === "policy") {
    const contents = new Blob([mappedPolicy(base, choices) ?? ""]);
    return { is: "file", name: MAPPED_POLICY, contents };
  }
  const paths = await desk.placeAll(choices.documents);
  const flags = await flagsFor(work, base);
  desk.host.onRead = (path) => {
    const index = paths.indexOf(path);
    if (index >= 0) work.tell(`Checking ${path}`, paths[1] ? index / paths.length : undefined);
  };
  if (wish.for === "trace") {
    const name = `${stemOf(choices.documents.slice(wish.document, wish.document + 1))}.trace.jsonl`;
    const trace = desk.freePath("trace.jsonl");
    const only = [paths[wish.document] as string];
    const printed = await desk.run("validate", [...flags, `--trace=${trace}`], only);
    return fileOutcome(name, desk.host.bytesOf(trace), printed);
  }
  if (wish.for === "findings") {
    const printed = await desk.run("validate", [...flags, "--format=csv"], paths);
    return fileOutcome(`${stemOf(choices.documents)}.findings.csv`, printed.out, printed);
  }
  return report(work, base, flags);
}

function summaryOf(work: Work, strays: number): string {
  if (work.choices.pack) return "";
  const subject = work.choices.documents[1] ? "the files hold" : "the file holds";
  const others = strays ? ` ${counted(strays, "file")} seemed to be of another kind.` : "";
  return `vetbox picked this check from what ${subject}.${others}`;
}

/** `seen` has a glance at each document that could be read. */
export async function check(work: Work, seen: Glance[]): Promise<Outcome> {
  const { choices, facts, desk } = work;
  const [pack, strays] = choices.pack ? [choices.pack, 0] : await pickPack(seen);
  if (!pack) return askForPack(choices.documents[1] ? undefined : seen[0]);
  facts.pack = pack;
  const base = await basePolicy(desk, pack, pack === OWN_POLICY ? choices.policyFiles : []);
  facts.summary = summaryOf(work, strays);
  facts.references = Object.keys(base.loaded.tables.refs ?? {});
  if (choices.baseline && facts.family === "schedule") {
    facts.baselineProjects = projectsOf(await glanceAt(work, choices.baseline));
  }
  return fulfil(work, base);
}
