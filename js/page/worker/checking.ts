// Checks one document, or several for a portfolio.
import type { Glance, ReportJson } from "../../dist/index.js";
import { toText } from "../../dist/wasm/heap.js";
import type { Outcome } from "../job.js";
import { PACK_TITLES } from "../packs.js";
import { isAboutColumns } from "../wording.js";
import { EXIT_ERROR, EXIT_FAIL, flagsOf, type Printed } from "./desk.js";
import { namesByLikelyPack } from "./likely_pack.js";
import { mappedPolicy } from "./mapped_policy.js";
import { type BasePolicy, basePolicy } from "./policies.js";
import { askForColumns, askForPack, refuseMixture } from "./questions.js";
import { caution, glanceAt, problemOf, projectsOf, type Work } from "./work.js";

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
    policy: mapped ? await desk.replace(mapped, base.path) : base.path,
    baseline: choices.baseline && (await desk.place(choices.baseline)),
    "baseline-project": choices.baselineProject,
    "input-format": choices.format,
    // That pack has no date of its own, and without one its report cannot say what is overdue.
    "as-of": choices.asOf || (work.facts.pack === "safety_audit" ? "today" : ""),
    encoding: choices.encoding,
    project: choices.project,
    // With the flag, the report and the trace say that only one of several sheets was checked.
    sheet: choices.sheet || (work.facts.sheets?.[1] && choices.mapping?.sheet),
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

/** A file of unknown family may be a sheet whose encoding only the policy knows. */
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

/**
 * Cautions the user if a schedule's dates break its own links. The DCMA points only score its
 * quality, and so would pass it.
 */
async function warnOfBrokenLogic(work: Work, paths: string[]): Promise<void> {
  const { format, encoding, project } = work.choices;
  const flags = flagsOf({ policy: "builtin:schedule", "input-format": format, encoding, project });
  const broken: string[] = [];
  for (const path of work.facts.family === "schedule" ? paths : []) {
    if ((await work.desk.run("validate", flags, [path])).code === EXIT_FAIL) broken.push(path);
  }
  if (!broken.length) return;
  const other = `"${PACK_TITLES.schedule}"`;
  caution(
    work,
    `These points do not show all: ${broken.join(", ")} would fail ${other}. Choose that to see why.`,
  );
}

async function fulfil(work: Work, base: BasePolicy): Promise<Outcome> {
  const { desk, wish, choices } = work;
  if (wish.for === "columns") return askForColumns(work, base, "");
  const mapped = wish.for === "policy" && mappedPolicy(base, choices);
  if (mapped) return { is: "file", name: mapped.name, contents: mapped };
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
  if (wish.for === "findings" || wish.for === "table") {
    const format = wish.for === "table" ? "--format=portfolio" : "--format=csv";
    const printed = await desk.run("validate", [...flags, format], paths);
    return fileOutcome(`${stemOf(choices.documents)}.${wish.for}.csv`, printed.out, printed);
  }
  const outcome = await report(work, base, flags);
  if (outcome.is === "report" && work.facts.pack === "dcma14") await warnOfBrokenLogic(work, paths);
  return outcome;
}

/** `seen` has a glance at each document that could be read. */
export async function check(work: Work, seen: Map<File, Glance>): Promise<Outcome> {
  const { choices, facts, desk } = work;
  if (!choices.pack) {
    const likely = await namesByLikelyPack(seen);
    if (likely.size > 1) return refuseMixture(likely);
    const [pack] = likely.keys();
    if (!pack) return askForPack(choices.documents[1] ? undefined : [...seen.values()][0]);
    const subject = choices.documents[1] ? "the files hold" : "the file holds";
    facts.pack = pack;
    facts.summary = `vetbox picked this check from what ${subject}. ${facts.summary}`.trim();
  }
  const base = await basePolicy(desk, facts.pack, choices.policyFiles);
  facts.references = Object.keys(base.loaded.tables.refs ?? {});
  if (choices.baseline && facts.family === "schedule") {
    facts.baselineProjects = projectsOf(await glanceAt(work, choices.baseline));
  }
  return fulfil(work, base);
}
