// The worker: it takes a job, tells of its progress, and ends with the outcome.
import { type Glance, VetboxError } from "../../dist/index.js";
import { factsBeforeWork, type Job, type Outcome, OWN_POLICY, type Reply } from "../job.js";
import { check } from "./checking.js";
import { compareTwo } from "./comparing.js";
import { Desk } from "./desk.js";
import { basePolicy } from "./policies.js";
import { checkTrace } from "./replaying.js";
import { caution, glanceAt, problemOf, projectsOf, UnknownKind, type Work } from "./work.js";

function reply(message: Reply): void {
  postMessage(message);
}

/** Among others, files that vetbox has no reader for are left out by name, as of a folder. */
function leaveOut(work: Work, unknown: File[]): void {
  const documents = work.choices.documents.filter((each) => !unknown.includes(each));
  const names = unknown.map((each) => each.name).join(", ");
  work.choices = { ...work.choices, documents };
  Object.assign(work.facts, factsBeforeWork(work.choices));
  caution(work, `NOT checked, since vetbox does not read such files: ${names}.`);
}

/**
 * A file that cannot be read here is mostly left for the check to speak of. In a portfolio one bad
 * file must not hide the others, and a policy may say how to read it: a table in a reply needs one.
 */
async function glanceAtEach(work: Work): Promise<Map<File, Glance>> {
  const { documents, pack } = work.choices;
  const seen = new Map<File, Glance>();
  const errors = new Map<File, unknown>();
  for (const file of documents) {
    await glanceAt(work, file).then(
      (each) => seen.set(file, each),
      (error) => errors.set(file, error),
    );
  }
  const unknown = documents.filter((each) => errors.get(each) instanceof UnknownKind);
  const mayNeedPolicy = /\.(md|markdown|ya?ml)$/i.test(documents[0]?.name ?? "");
  const isLeftToCheck = (pack || mayNeedPolicy) && unknown.length < documents.length;
  if (!seen.size && !isLeftToCheck) throw [...errors.values()][0];
  if (unknown.length) leaveOut(work, unknown);
  return seen;
}

async function awaitDocuments({ desk, choices }: Work): Promise<Outcome> {
  if (choices.pack) await basePolicy(desk, choices.pack, choices.policyFiles);
  const heading =
    choices.pack === OWN_POLICY ? "Your policy is ready" : "There is nothing to check";
  return { is: "problem", heading, problem: "Now choose the files to check." };
}

async function perform(work: Work): Promise<Outcome> {
  if (work.choices.trace) return checkTrace(work, work.choices.trace);
  if (!work.choices.documents.length) return awaitDocuments(work);
  const seen = await glanceAtEach(work);
  const { choices, facts } = work;
  const glances = [...seen.values()];
  const [first] = glances;
  facts.family = first?.family;
  const arePaired = choices.documents.length === 2 && glances.filter((each) => each.projects)[1];
  facts.arePairedSchedules = Boolean(arePaired) && choices.pack !== OWN_POLICY;
  if (facts.arePairedSchedules && choices.pairing !== "portfolio") return compareTwo(work, glances);
  if (facts.mode === "single") {
    facts.sheets = first?.sheets;
    facts.projects = facts.baselineProjects = projectsOf(first);
  }
  return check(work, seen);
}

function failureOf(error: unknown): Outcome {
  if (error instanceof VetboxError) return problemOf(error.message);
  const cause = error instanceof Error ? error.message : String(error);
  return problemOf(`The browser could not finish this, perhaps for lack of memory (${cause}).`);
}

addEventListener("message", async ({ data: job }: MessageEvent<Job>) => {
  const facts = factsBeforeWork(job.choices);
  const tell = (progress: string, share?: number) => reply({ progress, share });
  const work = { ...job, facts, desk: new Desk(job.moment), tell };
  reply({ outcome: await perform(work).catch(failureOf), facts });
});
