// The worker: it takes a job, tells of its progress, and ends with the outcome.
import { type Glance, VetboxError } from "../../dist/index.js";
import type { Facts, Job, Outcome, Reply } from "../job.js";
import { check } from "./checking.js";
import { compareTwo } from "./comparing.js";
import { Desk } from "./desk.js";
import { checkTrace } from "./replaying.js";
import { glanceAt, problemOf, projectsOf, UnknownKind, type Work } from "./work.js";

function reply(message: Reply): void {
  postMessage(message);
}

/**
 * A file that cannot be read here is mostly left for the check to speak of. In a portfolio one bad
 * file must not hide the others, and a policy may say how to read it: a table in a reply needs one.
 */
async function glanceAtEach(work: Work): Promise<Glance[]> {
  const seen: Glance[] = [];
  const errors: unknown[] = [];
  for (const file of work.choices.documents) {
    await glanceAt(work, file).then(
      (each) => seen.push(each),
      (error) => errors.push(error),
    );
  }
  const { documents, pack } = work.choices;
  const mayNeedPolicy = /\.(md|markdown|ya?ml)$/i.test(documents[0]?.name ?? "");
  const isLeftToCheck = (pack || mayNeedPolicy) && !(errors[0] instanceof UnknownKind);
  if (!seen.length && !isLeftToCheck) throw errors[0];
  return seen;
}

async function perform(work: Work): Promise<Outcome> {
  const { choices, facts } = work;
  if (choices.trace) return checkTrace(work, choices.trace);
  const seen = await glanceAtEach(work);
  const [first] = seen;
  facts.family = first?.family;
  facts.arePairedSchedules =
    choices.documents.length === 2 && seen.filter((each) => each.projects).length === 2;
  if (facts.arePairedSchedules && choices.pairing !== "portfolio") return compareTwo(work, seen);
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
  const { trace, documents } = job.choices;
  const mode = trace ? "trace" : documents.length > 1 ? "portfolio" : "single";
  const facts: Facts = { mode, summary: "", pack: job.choices.pack };
  const tell = (progress: string, share?: number) => reply({ progress, share });
  const work = { ...job, facts, desk: new Desk(job.moment), tell };
  reply({ outcome: await perform(work).catch(failureOf), facts });
});
