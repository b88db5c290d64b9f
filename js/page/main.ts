// The page's main thread: it keeps the user's choices, and runs a job whenever one changes.
import { Refusal, sortFiles, takeFiles } from "./intake.js";
import { type Choices, OWN_POLICY, TEXT_CHOICES, type TextChoice, type Wish } from "./job.js";
import { cancelJob, type Result, runJob } from "./runner.js";
import { controlOf, pointOut, showActions, showControls, showProgress } from "./view/controls.js";
import { byId, download } from "./view/elements.js";
import { fadeOutput, showProblem, showReport } from "./view/output.js";
import { showSheet } from "./view/sheet.js";

function noChoices(): Choices {
  const texts = Object.fromEntries(TEXT_CHOICES.map((choice) => [choice, ""]));
  return {
    ...(texts as Record<TextChoice, string>),
    documents: [],
    trace: undefined,
    policyFiles: [],
    baseline: undefined,
    references: {},
    mapping: undefined,
  };
}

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

function present({ outcome, facts }: Result): void {
  if (facts) showControls(choices, facts);
  byId("app-summary").textContent = facts?.summary ?? "";
  showActions(choices, facts, outcome);
  pointOut(outcome.is === "problem" ? outcome.remedy : undefined);
  reportHtml = outcome.is === "report" ? outcome.html : "";
  if (outcome.is === "report") showReport(outcome.html);
  if (outcome.is === "problem") showProblem(outcome.problem, outcome.heading);
  if (outcome.is === "columns") {
    const pack = facts?.pack ?? "";
    if (!pack) pointOut("pack");
    showSheet(outcome.table, outcome.problem, choices.mapping, (mapping) =>
      change({ mapping, pack }),
    );
  }
}

/** Leaves no earlier verdict on the page, nor anything of it to save. */
function stop(problem: string, heading?: string): void {
  cancelJob();
  showProgress(undefined);
  present({ outcome: { is: "problem", problem, heading } });
}

async function view(wish: Wish): Promise<void> {
  fadeOutput();
  byId("app-summary").textContent = "";
  showActions(choices, undefined);
  const result = await run(wish);
  if (result) present(result);
}

async function change(changed: Partial<Choices>): Promise<void> {
  choices = { ...choices, ...changed };
  moment = new Date();
  if (choices.trace || choices.documents.length) return view({ for: "report" });
  stop("Now choose the files to check against it.", "Your policy is ready");
}

async function save(wish: Wish): Promise<void> {
  const outcome = (await run(wish))?.outcome;
  if (outcome?.is === "file") download(outcome.name, outcome.contents);
  else if (outcome) present({ outcome });
}

async function unlessRefused(taking: Promise<void>): Promise<void> {
  try {
    await taking;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    stop(error.message);
  }
}

/** New documents start afresh. A policy alone joins what is there, or waits for its documents. */
async function open(files: File[], preset: Partial<Choices> = {}): Promise<void> {
  const earlier = choices;
  choices = noChoices();
  byId("app-choices").hidden = true;
  const sorted = await sortFiles(files);
  if (!sorted.trace && !sorted.documents.length) {
    choices = earlier;
    return change({ policyFiles: sorted.policyFiles, pack: OWN_POLICY, mapping: undefined });
  }
  const isWaiting = !earlier.trace && !earlier.documents.length;
  const policyFiles =
    sorted.policyFiles.length || !isWaiting ? sorted.policyFiles : earlier.policyFiles;
  return change({ ...sorted, policyFiles, pack: policyFiles.length ? OWN_POLICY : "", ...preset });
}

/** The input is emptied, so that choosing the same file again, once it is mended, is a change. */
function onFiles(id: string, take: (files: File[], name: string) => Promise<void>): void {
  byId(id).addEventListener("change", ({ target }) => {
    const input = target as HTMLInputElement;
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) void unlessRefused(take(files, input.name));
  });
}

function wireSlot(slot: string, choicesWith: (files: File[]) => Partial<Choices>): void {
  onFiles(`app-${slot}`, async (files) => change(choicesWith(await takeFiles(files))));
  byId(`app-${slot}-remove`).onclick = () => {
    byId(`app-${slot}`).focus();
    void change(choicesWith([]));
  };
}

function wireChoices(): void {
  for (const choice of TEXT_CHOICES) {
    const forgets = choice === "pack" || choice === "sheet" ? { mapping: undefined } : {};
    controlOf(choice).onchange = () => change({ [choice]: controlOf(choice).value, ...forgets });
  }
  wireSlot("document", (documents) => ({ documents }));
  wireSlot("baseline", ([baseline]) => ({ baseline, baselineProject: "" }));
  wireSlot("policy", (policyFiles) => ({
    policyFiles,
    pack: policyFiles.length ? OWN_POLICY : "",
    mapping: undefined,
  }));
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
  byId("app-save-trace").onclick = () => save({ for: "trace", document: traced.selectedIndex });
  byId("app-save-policy").onclick = () => save({ for: "policy" });
  byId("app-columns").onclick = () => view({ for: "columns" });
  byId("app-print").onclick = () => print();
  byId("app-cancel").onclick = () => stop("Choose a file, or change an option.", "Cancelled");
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
      open(names.split(" ").map(fileNamed), baseline ? { baseline: fileNamed(baseline) } : {});
  }
}

onFiles("app-files", (files) => open(files));
byId("app-choose").onclick = () => byId("app-files").click();
wireChoices();
wireActions();
wireDropping();
wireExamples();
