// validate(), and the report that it gives.

import { VetboxError } from "./errors.js";
import type { Document } from "./inputs.js";
import { withCall } from "./library.js";
import { refuseUnknown, VALIDATE_OPTIONS, type ValidateOptions } from "./options.js";
import type { PolicySource } from "./policy.js";
import type { Counts, Finding, ReportError, ReportJson, Verdict } from "./results.js";
import { argumentsOf, type Submission, submit } from "./submission.js";
import type { Pointer } from "./wasm/heap.js";
import { type Call, WORD_BYTES } from "./wasm/instance.js";

export type ReportFormat =
  "text" | "json" | "feedback" | "html" | "csv" | "portfolio" | "sarif" | "junit" | "github";

/** The result of judging one document. All but the verdict and the counts is made on first use. */
export interface Report {
  readonly verdict: Verdict;
  /** Whether the verdict is "pass". A report itself is always truthy, so test this. */
  readonly passed: boolean;
  readonly counts: Counts;
  /** Every result in the order of evaluation, with those that are `ok`. */
  readonly findings: Finding[];
  /** What could not be read or evaluated. Any of these makes the verdict "error". */
  readonly errors: ReportError[];
  /** What to send back to the model that wrote the document. */
  readonly feedback: string;
  /** The last hash of the trace, which identifies it. */
  readonly traceHash: string;
  /** One page for whoever signs off. It has no script and makes no request. */
  html(): string;
  render(format: ReportFormat): string;
  /** The bytes of the trace, from which `replay` recomputes the verdict. */
  trace(): Uint8Array;
  toJSON(): ReportJson;
}

/** In the order of vetbox_verdict. */
const VERDICTS: Verdict[] = ["error", "fail", "pass"];
const HASH_BYTES = 65;

function judge(call: Call, work: Submission, keep: string): Pointer {
  const given = argumentsOf(call, work, [["keep", keep]]);
  const report = call.check(call.c.vetbox_input_validate_with(...given, call.error));
  call.atEnd(() => call.c.vetbox_report_free(report));
  return report;
}

function countsOf(call: Call, report: Pointer): Counts {
  const at = call.zeroed(5 * WORD_BYTES);
  call.c.vetbox_report_get_counts(at, report);
  const [checked = 0, failed = 0, warned = 0, waived = 0, errors = 0] = call.heap.words(at, 5);
  return Object.freeze({ checked, failed, warned, waived, errors });
}

class KeptReport implements Report {
  readonly verdict: Verdict;
  readonly passed: boolean;
  readonly counts: Counts;
  readonly #work: Submission;
  #json: ReportJson | undefined;
  #feedback: string | undefined;
  #traceHash: string | undefined;

  constructor(call: Call, work: Submission) {
    const report = judge(call, work, "nothing");
    this.verdict = VERDICTS[call.c.vetbox_report_get_verdict(report)] ?? "error";
    this.passed = this.verdict === "pass";
    this.counts = countsOf(call, report);
    this.#work = work;
  }

  #judgeAgain<Result>(keep: string, use: (call: Call, report: Pointer) => Result): Result {
    return withCall((call) => {
      const report = judge(call, this.#work, keep);
      if (JSON.stringify(countsOf(call, report)) !== JSON.stringify(this.counts)) {
        throw new VetboxError("memory ran out while the document was judged again");
      }
      return use(call, report);
    }, this.#work.moment);
  }

  render(format: ReportFormat): string {
    return this.#judgeAgain(format, (call, report) => {
      const named = call.text(format);
      return call.textFrom((text) => call.c.vetbox_report_render(report, named, text, call.error));
    });
  }

  trace(): Uint8Array {
    return this.#judgeAgain("nothing", (call, report) => {
      const hash = call.zeroed(HASH_BYTES);
      const trace = call.bytesFrom((bytes) =>
        call.c.vetbox_report_render_trace(report, bytes, hash, call.error),
      );
      this.#traceHash = call.heap.text(hash);
      return trace;
    });
  }

  get traceHash(): string {
    if (!this.#traceHash) this.trace();
    return this.#traceHash as string;
  }

  html(): string {
    return this.render("html");
  }

  get feedback(): string {
    this.#feedback ??= this.render("feedback");
    return this.#feedback;
  }

  toJSON(): ReportJson {
    this.#json ??= JSON.parse(this.render("json")) as ReportJson;
    return this.#json;
  }

  get findings(): Finding[] {
    return this.toJSON().findings;
  }

  get errors(): ReportError[] {
    return this.counts.errors ? this.toJSON().errors : [];
  }
}

/**
 * Judges a document. One that is malformed gets a report too, whose verdict is "error". This
 * rejects only if the policy does not load, an option is wrong, or a value is not JSON.
 */
export async function validate(
  document: Document,
  policy: PolicySource,
  options: ValidateOptions = {},
): Promise<Report> {
  refuseUnknown(options, VALIDATE_OPTIONS);
  const work = await submit(document, policy, options);
  return withCall((call) => new KeptReport(call, work), work.moment);
}
