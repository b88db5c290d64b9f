// The page's main area, which holds one thing at a time: the welcome, a problem, a sheet or a report.
import { inPageWords } from "../wording.js";
import { byId, element } from "./elements.js";

const OWN_TITLE = document.title;

/**
 * Fills the main area, and moves the focus to its heading unless the user is among the controls.
 */
function show(title: string, ...nodes: Node[]): void {
  const output = byId("app-output");
  const focused = document.activeElement;
  const keepsFocus = byId("app-choices").contains(focused) && focused?.checkVisibility();
  document.title = title;
  output.replaceChildren(...nodes);
  output.inert = false;
  const heading = output.querySelector("h1");
  if (!heading || keepsFocus) return;
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  scrollTo(0, 0);
}

export function showMain(className: string, heading: string, ...nodes: Node[]): void {
  show(OWN_TITLE, element("main", { className }, element("h1", {}, heading), ...nodes));
}

export function showProblem(
  problem: string,
  heading = "This could not be checked",
  offer?: HTMLElement,
): void {
  const lines = problem.split("\n").map((line) => element("p", {}, line));
  const alert = element("div", { role: "alert" }, ...lines);
  showMain("app-problem", heading, alert, ...(offer ? [offer] : []));
}

/** Rewords a report's advice for the page. Lines quoted from the user's file stay as they are. */
function reword(body: HTMLElement): void {
  const texts = body.ownerDocument.createTreeWalker(body, NodeFilter.SHOW_TEXT);
  for (let text = texts.nextNode(); text; text = texts.nextNode()) {
    const words = text.nodeValue ?? "";
    if (/--\w|`vetbox|\[input/.test(words) && !text.parentElement?.closest("pre")) {
      text.nodeValue = inPageWords(words);
    }
  }
}

/**
 * The report joins this document, and is not put in a frame, so that its links, printing and the
 * browser's search all work. The C code has escaped its text, and even if it had not, the page's
 * security policy lets nothing in it run or load.
 */
export function showReport(html: string): void {
  const report = new DOMParser().parseFromString(html, "text/html");
  reword(report.body);
  show(report.title, ...report.querySelectorAll("head style"), ...report.body.childNodes);
}

/** Fades what is on show, so that it is not taken for the verdict of the job that is running. */
export function fadeOutput(): void {
  byId("app-output").inert = true;
}
