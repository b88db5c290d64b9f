// Runs one job at a time, off the main thread.
import type { Facts, Job, Outcome, Reply } from "./job.js";
import { byId } from "./view/elements.js";

export interface Result {
  outcome: Outcome;
  facts?: Facts;
}

const STOPPED = "The check stopped before its end, perhaps for lack of memory.";

/** A page that is opened from disk can load no other file, so the script comes from the page. */
const script = new Blob([byId("app-worker").textContent ?? ""], { type: "text/javascript" });
const address = URL.createObjectURL(script);

let worker: Worker | undefined;
let settle: ((result: Result | undefined) => void) | undefined;

function finish(result: Result | undefined): void {
  settle?.(result);
  settle = undefined;
}

function discardWorker(result: Result | undefined): void {
  worker?.terminate();
  worker = undefined;
  finish(result);
}

/** The C code cannot be interrupted, so its worker is ended, and the next job gets a new one. */
export function cancelJob(): void {
  if (settle) discardWorker(undefined);
}

/** Runs a job in the worker. It gives undefined if the job is cancelled, as by a later one. */
export function runJob(
  job: Job,
  onProgress: (progress: string, share?: number) => void,
): Promise<Result | undefined> {
  cancelJob();
  const own = worker ?? new Worker(address);
  worker = own;
  own.onmessage = ({ data }: MessageEvent<Reply>) => {
    if (own !== worker) return;
    if ("progress" in data) onProgress(data.progress, data.share);
    else finish(data);
  };
  own.onerror = () => discardWorker({ outcome: { is: "problem", problem: STOPPED } });
  return new Promise((resolve) => {
    settle = resolve;
    own.postMessage(job);
  });
}
