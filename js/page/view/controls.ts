// Keeps the controls in step with the user's choices, and shows only those that apply.
import {
  type Choices,
  type Facts,
  type Outcome,
  OWN_POLICY,
  TEXT_CHOICES,
  type TextChoice,
} from "../job.js";
import { PACKS_BY_GROUP } from "../packs.js";
import { byId, element, option } from "./elements.js";

export function controlOf(choice: TextChoice): HTMLInputElement | HTMLSelectElement {
  return byId(`app-${choice}`);
}

function unfold(control: HTMLElement): void {
  const folded = control.closest("details");
  if (folded) folded.open = true;
}

function offer(id: string, applies: boolean | undefined): void {
  (byId(id).closest(".app-field") as HTMLElement).hidden = !applies;
}

/** A list is offered only if there is something to choose between. */
function offerList(choice: TextChoice, unsaid: string, names: string[] = []): void {
  controlOf(choice).replaceChildren(option("", unsaid), ...names.map((name) => option(name)));
  offer(`app-${choice}`, names.length > 1);
}

function fillPacks(choices: Choices, facts: Facts): void {
  const unsaid = facts.mode === "trace" ? "Whatever the trace holds" : "Choose...";
  const groups = Object.entries(PACKS_BY_GROUP).map(([label, packs]) =>
    element(
      "optgroup",
      { label },
      ...Object.entries(packs).map(([id, title]) => option(id, title)),
    ),
  );
  const own = `Your policy: ${choices.policyFiles.map((each) => each.name).join(", ")}`;
  controlOf("pack").replaceChildren(
    ...(facts.pack && facts.mode !== "trace" ? [] : [option("", unsaid)]),
    ...(choices.policyFiles.length ? [option(OWN_POLICY, own)] : []),
    ...groups,
  );
}

/** Says which file a slot holds, since one that was dropped never passed through its input. */
function nameFiles(slot: string, files: (File | undefined)[]): void {
  const names = files.flatMap((each) => (each ? [each.name] : []));
  byId(`app-${slot}-name`).textContent = names.join(", ");
  byId(`app-${slot}-remove`).hidden = !names.length;
}

function fillReferences(choices: Choices, names: string[]): void {
  const fields = names.map((name) => {
    const input = element("input", { type: "file", name });
    const given = element("span", {}, choices.references[name]?.name ?? "");
    return element("label", { className: "app-field" }, `Reference "${name}"`, input, given);
  });
  byId("app-references").replaceChildren(...fields);
  if (names.some((name) => !choices.references[name])) unfold(byId("app-references"));
}

export function showControls(choices: Choices, facts: Facts): void {
  const { mode, family } = facts;
  const isChecking = mode === "single" || mode === "portfolio";
  byId("app-choices").hidden = !(choices.trace || choices.documents[0] || choices.policyFiles[0]);
  byId("app-summary").classList.toggle("app-weighty", facts.isWeighty === true);
  byId("app-summary").textContent = facts.summary;
  fillPacks(choices, facts);
  offer("app-pack", mode !== "comparison");
  offer("app-pairing", facts.arePairedSchedules);
  offer("app-document", mode === "trace");
  offer("app-policy", mode !== "comparison");
  offer("app-baseline", mode !== "comparison");
  offer("app-asOf", mode !== "comparison");
  offer("app-expect", mode === "trace");
  offer("app-encoding", mode !== "trace");
  offer("app-dates", isChecking && family === "sheet");
  offer("app-decimal", isChecking && family === "sheet");
  offerList("project", "All of them", facts.projects);
  offerList("baselineProject", "Let vetbox find it", facts.baselineProjects);
  offerList("sheet", "Let vetbox find it", facts.sheets);
  nameFiles("document", choices.documents);
  nameFiles("policy", choices.policyFiles);
  nameFiles("baseline", [choices.baseline]);
  fillReferences(choices, facts.references ?? []);
  for (const choice of TEXT_CHOICES) {
    // Writing to a date that is half typed would wipe it.
    const control = controlOf(choice);
    if (control.value !== choices[choice]) control.value = choices[choice];
  }
  controlOf("pack").value = facts.pack;
}

/** Only a report can be saved, but a sheet's columns can be pointed out after a problem too. */
export function showActions(choices: Choices, facts: Facts | undefined, shown?: Outcome): void {
  const hasReport = shown?.is === "report";
  const isChecking = facts?.mode === "single" || facts?.mode === "portfolio";
  const hasColumns = facts?.family === "sheet" && facts.pack !== "" && facts.pack !== "workbook";
  const offered = {
    "save-report": hasReport,
    "save-findings": hasReport && isChecking,
    "save-table": hasReport && facts?.mode === "portfolio",
    "save-trace": hasReport && isChecking,
    traced: hasReport && facts?.mode === "portfolio",
    print: hasReport,
    columns: isChecking && hasColumns && shown?.is !== "columns",
    "save-policy": hasReport && isChecking && (choices.mapping || choices.dates || choices.decimal),
  };
  for (const [id, applies] of Object.entries(offered)) byId(`app-${id}`).hidden = !applies;
  byId("app-actions").hidden = false;
  byId("app-traced").replaceChildren(...(facts?.names ?? []).map((name) => option(name)));
}

/** Brings the control that could mend a problem into view. */
export function pointOut(remedy: TextChoice | undefined): void {
  for (const choice of TEXT_CHOICES) {
    controlOf(choice).classList.toggle("app-remedy", choice === remedy);
  }
  if (remedy) unfold(controlOf(remedy));
}

/** `progress` is undefined when no job is running. A job with no `share` shows only that it runs. */
export function showProgress(progress: string | undefined, share?: number): void {
  const bar = byId<HTMLProgressElement>("app-bar");
  byId("app-working").hidden = progress === undefined;
  byId("app-progress").textContent = progress ?? "";
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
}
