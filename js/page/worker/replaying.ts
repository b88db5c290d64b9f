// Checks a trace, and that it is of the document and the policy that the user has.
import type { ReplayJson } from "../../dist/index.js";
import { toText } from "../../dist/wasm/heap.js";
import type { Choices, Outcome } from "../job.js";
import { EXIT_ERROR, flagsOf } from "./desk.js";
import { basePolicy } from "./policies.js";
import { caution, problemOf, reportOrProblem, type Work } from "./work.js";

const VERDICTS: Record<string, string> = {
  pass: "passed",
  fail: "did NOT pass",
  error: "could NOT be checked",
};

/** Names what was checked, since a verdict on one project or sheet says nothing of the others. */
function partIn({ options }: ReplayJson): string {
  if (options.project) return `its project ${options.project}, which alone was checked,`;
  return options.sheet ? `its sheet ${options.sheet}, which alone was checked,` : "it";
}

function summaryOf({ documents, pack }: Choices, trace: File, replayed: ReplayJson): string {
  const [document] = documents;
  if (replayed.superseded) return `${trace.name} is intact, but its verdict no longer stands.`;
  if (!replayed.ok) return `${trace.name} does NOT prove what it is meant to. The report says why.`;
  const result = `${partIn(replayed)} ${VERDICTS[replayed.verdict ?? ""] ?? "was not judged"}`;
  const subject = document
    ? `${document.name} is the very file in this trace, and ${result}.`
    : `This trace is intact. It holds a document, and ${result}. Add your own copy, to prove that it is the same.`;
  return pack
    ? subject
    : `${subject} To be sure of the rules too, choose the ones that you expect.`;
}

/**
 * Advice for a trace whose policy only extends the expected pack. Such a policy may merely name
 * columns, or may turn the pack's rules off.
 */
async function adviceOnPolicy(work: Work, path: string): Promise<string | undefined> {
  const { out } = await work.desk.run("replay", ["--json"], [path]);
  const { ok, edition, policy } = JSON.parse(toText(out)) as ReplayJson;
  if (!ok || edition?.name !== work.choices.pack || policy?.name.startsWith("builtin:")) return;
  return (
    `It was checked by a policy of the sender's, ${policy?.name}, which builds on that pack and may ` +
    "change its rules. Ask for that file, read it, and give it with the trace."
  );
}

export async function checkTrace(work: Work, trace: File): Promise<Outcome> {
  const { choices, desk } = work;
  const [document] = choices.documents;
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
  const replayed: ReplayJson = JSON.parse(toText(brief.out));
  caution(work, summaryOf(choices, trace, replayed));
  const advice = policy && !replayed.ok && (await adviceOnPolicy(work, paths[0] as string));
  if (advice) caution(work, advice);
  return reportOrProblem(await desk.run("replay", [...pins, "--format=html"], paths));
}
