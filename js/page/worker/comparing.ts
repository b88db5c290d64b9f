// Compares two updates of a schedule.
import type { Glance } from "../../dist/index.js";
import type { Outcome } from "../job.js";
import { flagsOf } from "./desk.js";
import { projectsOf, reportOrProblem, type Work } from "./work.js";

function dataDateOf(seen: Glance | undefined): string {
  const dates = (seen?.projects ?? []).map((each) => each.data_date);
  return dates.sort().at(-1) ?? "";
}

/** The earlier is the one with the earlier data date, or else the one that was given first. */
export async function compareTwo(work: Work, seen: Glance[]): Promise<Outcome> {
  const { choices, facts, desk } = work;
  const dates = seen.map(dataDateOf) as [string, string];
  const isDated = dates[0] !== dates[1] && !dates.includes("");
  const isSwapped = choices.pairing === "reversed";
  const [earlier, later] = (isDated && dates[0] > dates[1]) !== isSwapped ? [1, 0] : [0, 1];
  const files = [choices.documents[earlier], choices.documents[later]] as [File, File];
  const doubt = isDated || isSwapped ? "" : " Their data dates do not say which is the earlier.";
  facts.mode = "comparison";
  facts.summary =
    `What changed from ${files[0].name} to ${files[1].name}.${doubt} ${facts.summary}`.trim();
  facts.projects = projectsOf(seen[later]);
  facts.baselineProjects = projectsOf(seen[earlier]);
  work.tell("Comparing the two schedules");
  const flags = flagsOf({
    format: "html",
    "input-format": choices.format,
    "baseline-project": choices.baselineProject,
    encoding: choices.encoding,
    project: choices.project,
  });
  return reportOrProblem(await desk.run("compare", flags, await desk.placeAll(files)));
}
