// The worker: it takes a job, tells of its progress, and ends with the outcome.
import { type Glance, VetboxError } from "../../dist/index.js";
import type { Facts, Job, Outcome, Reply } from "../job.js";
import { check } from "./checking.js";
import { compareTwo } from "./comparing.js";
import { Desk } from "./desk.js";
import { checkTrace } from "./replaying.js";
import { glanceAt, problemOf, projectsOf, type Work } from "./work.js";

function reply(message: Reply): void {
  postMessage(message);
}

/**
 * A file that cannot be read here is left for the check to speak of, if that has a policy to go by.
 * The policy may say how to read it, and in a portfolio one bad file must not hide the others.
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
  if (!seen.length && !work.choices.policyFiles.length) throw errors[0];
  return seen;
}

async function perform(work: Work): Promise<Outcome> {
  const { choices, facts } = work;
  if (choices.trace) return checkTrace(work, choices.trace);
  const seen = await glanceAtEach(work);
  const [first] = seen;
  facts.family = first?.family ?? "sheet";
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
