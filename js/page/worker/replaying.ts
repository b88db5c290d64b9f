// Checks a trace, and that it is of the document and the policy that the user has.
import type { ReplayJson } from "../../dist/index.js";
import { toText } from "../../dist/wasm/heap.js";
import type { Choices, Outcome } from "../job.js";
import { EXIT_ERROR, flagsOf } from "./desk.js";
import { basePolicy } from "./policies.js";
import { problemOf, reportOrProblem, type Work } from "./work.js";

const VERDICTS: Record<string, string> = {
  pass: "passed",
  fail: "did NOT pass",
  error: "could NOT be checked",
};

function summaryOf({ documents, pack }: Choices, trace: File, replayed: ReplayJson): string {
  const [document] = documents;
  if (replayed.superseded) return `${trace.name} is intact, but its verdict no longer stands.`;
  if (!replayed.ok) return `${trace.name} does NOT prove what it is meant to. The report says why.`;
  const result = VERDICTS[replayed.verdict ?? ""] ?? "was not judged";
  const subject = document
    ? `${document.name} is the very file in this trace, and it ${result}.`
    : `This trace is intact, and what it holds ${result}. Add your document to prove that it is the same.`;
  return pack
    ? subject
    : `${subject} To be sure of the rules too, choose the ones that you expect.`;
}

export async function checkTrace(work: Work, trace: File): Promise<Outcome> {
  const { choices, facts, desk } = work;
  const [document] = choices.documents;
  facts.pack = choices.pack;
  const policy = choices.pack
    ? await basePolicy(desk, choices.pack, choices.policyFiles)
    : undefined;
  const pins = flagsOf({
    policy: policy?.path,
    document: document && (await desk.place(document)),
    baseline: choices.baseline && (await desk.place(choices.baseline)),
    "input-format": choices.format,
    "as-of": choices.asOf,
    expect: choices.expect.trim(),
  });
  work.tell(`Checking the trace ${trace.name}`);
  const paths = [await desk.place(trace)];
  const brief = await desk.run("replay", [...pins, "--json"], paths);
  if (brief.code === EXIT_ERROR) return problemOf(brief.complaint);
  facts.summary = summaryOf(choices, trace, JSON.parse(toText(brief.out)));
  return reportOrProblem(await desk.run("replay", [...pins, "--format=html"], paths));
}
