// The page's main thread: it keeps the user's choices, and runs a job whenever one changes.
import { noChoices, withFiles, withoutFiles, withPolicyFiles } from "./choices.js";
import { Refusal, takeFiles } from "./intake.js";
import { type Choices, factsBeforeWork, type Offer, TEXT_CHOICES, type Wish } from "./job.js";
import { cancelJob, type Result, runJob } from "./runner.js";
import { controlOf, pointOut, showActions, showControls, showProgress } from "./view/controls.js";
import { button, byId, download } from "./view/elements.js";
import { fadeOutput, showProblem, showReport } from "./view/output.js";
import { showSheet } from "./view/sheet.js";

let choices = noChoices();
let moment = new Date();
let reportHtml = "";

async function run(wish: Wish): Promise<Result | undefined> {
  const running = runJob({ choices, wish, moment }, showProgress);
  showProgress("Starting");
  const result = await running;
  if (result) showProgress(undefined);
  return result;
}

function buttonFor({ label, change: changed }: Offer): HTMLElement {
  return button(label, () => change(changed), "app-primary");
}

function present({ outcome, facts = factsBeforeWork(choices) }: Result): void {
  showControls(choices, facts);
  showActions(choices, facts, outcome);
  pointOut(outcome.is === "problem" ? outcome.remedy : undefined);
  reportHtml = outcome.is === "report" ? outcome.html : "";
  if (outcome.is === "report") showReport(outcome.html);
  if (outcome.is === "problem") {
    showProblem(outcome.problem, outcome.heading, outcome.offer && buttonFor(outcome.offer));
  }
  if (outcome.is === "columns") {
    const { pack } = facts;
    if (!pack) pointOut("pack");
    showSheet(outcome.table, outcome.problem, choices.mapping, (mapping) =>
      change({ mapping, pack }),
    );
  }
}

async function view(wish: Wish): Promise<void> {
  fadeOutput();
  byId("app-summary").textContent = "";
  showActions(choices, undefined);
  const result = await run(wish);
  if (result) present(result);
}

function change(changed: Partial<Choices>): Promise<void> {
  choices = { ...choices, ...changed };
  moment = new Date();
  return view({ for: "report" });
}

async function save(wish: Wish): Promise<void> {
  const result = await run(wish);
  if (result?.outcome.is === "file") download(result.outcome.name, result.outcome.contents);
  else if (result) present(result);
}

/** Cancels the job. A report that is still on show stays, as when only its saving is cancelled. */
function cancel(): void {
  cancelJob();
  showProgress(undefined);
  if (!byId("app-output").inert) return;
  const offer = { label: "Check again", change: {} };
  present({
    outcome: { is: "problem", heading: "Cancelled", problem: "Nothing was checked.", offer },
  });
}

/** Shows a refusal in place of any earlier verdict, which might be taken for the new file's. */
async function unlessRefused(taking: Promise<void>): Promise<void> {
  try {
    await taking;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    cancelJob();
    showProgress(undefined);
    present({ outcome: { is: "problem", problem: error.message } });
  }
}

async function open(files: File[]): Promise<void> {
  const earlier = choices;
  choices = withoutFiles(earlier);
  return change(await withFiles(earlier, files));
}

/**
 * Hands the files chosen in an input to `take`. The input is then emptied, so that choosing the
 * same file again, once it is mended, counts as a change.
 */
function onFiles(id: string, take: (files: File[], name: string) => Promise<void>): void {
  byId(id).addEventListener("change", ({ target }) => {
    const input = target as HTMLInputElement;
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) void unlessRefused(take(files, input.name));
  });
}

function wireSlot(slot: string, choicesWith: (files: File[]) => Promise<Partial<Choices>>): void {
  onFiles(`app-${slot}`, async (files) => change(await choicesWith(await takeFiles(files))));
  byId(`app-${slot}-remove`).onclick = async () => {
    byId(`app-${slot}`).focus();
    return change(await choicesWith([]));
  };
}

function wireChoices(): void {
  for (const choice of TEXT_CHOICES) {
    const forgets = choice === "pack" || choice === "sheet" ? { mapping: undefined } : {};
    controlOf(choice).onchange = () => change({ [choice]: controlOf(choice).value, ...forgets });
  }
  wireSlot("document", async (documents) => ({ documents }));
  wireSlot("baseline", async ([baseline]) => ({ baseline, baselineProject: "" }));
  wireSlot("policy", async (files) =>
    files.length
      ? withPolicyFiles(choices, files)
      : { policyFiles: [], pack: "", mapping: undefined },
  );
  onFiles("app-references", async (files, name) => {
    const [file] = await takeFiles(files);
    return change({ references: { ...choices.references, [name]: file as File } });
  });
}

function wireActions(): void {
  const traced = byId<HTMLSelectElement>("app-traced");
  byId("app-save-report").onclick = () => {
    const [first, second] = choices.trace ? [choices.trace] : choices.documents;
    const stem = second ? "vetbox" : first?.name.replace(/\.\w+$/, "");
    download(`${stem}.report.html`, new Blob([reportHtml], { type: "text/html" }));
  };
  byId("app-save-findings").onclick = () => save({ for: "findings" });
  byId("app-save-table").onclick = () => save({ for: "table" });
  byId("app-save-trace").onclick = () => save({ for: "trace", document: traced.selectedIndex });
  byId("app-save-policy").onclick = () => save({ for: "policy" });
  byId("app-columns").onclick = () => view({ for: "columns" });
  byId("app-print").onclick = () => print();
  byId("app-cancel").onclick = cancel;
}

function wireDropping(): void {
  const mark = (isOver: boolean) => document.body.classList.toggle("app-dragging", isOver);
  addEventListener("dragover", (event) => {
    event.preventDefault();
    mark(true);
  });
  addEventListener("dragleave", () => mark(false));
  addEventListener("drop", (event) => {
    event.preventDefault();
    mark(false);
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length) void unlessRefused(open(files));
  });
}

/** The build puts the examples' files into the page, in base64 and by their names. */
function wireExamples(): void {
  const packed: Record<string, string> = JSON.parse(byId("app-examples").textContent ?? "");
  const fileNamed = (name: string) =>
    new File([Uint8Array.from(atob(packed[name] ?? ""), (each) => each.charCodeAt(0))], name);
  for (const example of document.querySelectorAll<HTMLElement>("[data-example]")) {
    const { example: names = "", baseline } = example.dataset;
    example.onclick = () =>
      change({
        documents: names.split(" ").map(fileNamed),
        baseline: baseline ? fileNamed(baseline) : undefined,
      });
  }
}

onFiles("app-files", open);
byId("app-choose").onclick = () => byId("app-files").click();
wireChoices();
wireActions();
wireDropping();
wireExamples();
