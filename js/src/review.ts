// The functions that describe a document and give no verdict.
import { type Document, type FileInput, fileOf, inputOf, sourceOf } from "./inputs.js";
import { compiledPolicy, start, withCall } from "./library.js";
import {
  optionList,
  READ_OPTIONS,
  type ReadOptions,
  refuseUnknown,
  type TextOption,
  textOptions,
  VALIDATE_OPTIONS,
  type ValidateOptions,
} from "./options.js";
import { type PolicySource, policyFiles } from "./policy.js";
import type { ComparisonJson, ProbeJson, ScheduleJson } from "./results.js";
import { argumentsOf, submit } from "./submission.js";
import { type Pointer, toText } from "./wasm/heap.js";
import { type Call, WORD_BYTES } from "./wasm/instance.js";

/** `text` is what the command prints. */
type WithText<Json> = Json & { text: string };

/** A vetbox_probe and a vetbox_review each hold a flag, then the text, and then the JSON. */
function bothReports<Json>(call: Call, fill: (result: Pointer) => number): WithText<Json> {
  const result = call.zeroed(5 * WORD_BYTES);
  call.check(fill(result));
  const text = toText(call.takeBytes(result + WORD_BYTES));
  return { ...JSON.parse(toText(call.takeBytes(result + 3 * WORD_BYTES))), text };
}

/** Damages a document that passes in one place at a time, and lists the damage that still passes. */
export async function probe(
  document: Document,
  policy: PolicySource,
  options: ValidateOptions & { all?: boolean } = {},
): Promise<WithText<ProbeJson>> {
  refuseUnknown(options, [...VALIDATE_OPTIONS, "all"]);
  const work = await submit(document, policy, options);
  const damage: TextOption[] = options.all ? [["damage", "all"]] : [];
  return withCall((call) => {
    const given = argumentsOf(call, work, damage);
    return bothReports(call, (into) => call.c.vetbox_input_probe_with(...given, into, call.error));
  });
}

/** Recomputes an export of P6 or MS Project, and compares the result with its stored dates. */
export async function schedule(
  file: FileInput,
  options: ReadOptions = {},
): Promise<WithText<ScheduleJson>> {
  refuseUnknown(options, READ_OPTIONS);
  const source = await fileOf(file, "a schedule");
  await start();
  return withCall((call) => {
    const given = [call.struct(inputOf(call, source)), optionList(call, textOptions(options))];
    return bothReports(call, (into) => call.c.vetbox_input_schedule(...given, into, call.error));
  });
}

export interface CompareOptions extends ReadOptions {
  baselineProject?: string;
  /** Only says how to read a sheet. */
  policy?: PolicySource;
}

/** Lists what changed between two updates of a schedule, and splits the slip of its finish. */
export async function compare(
  earlier: Document,
  later: Document,
  options: CompareOptions = {},
): Promise<WithText<ComparisonJson> & { html(): string }> {
  refuseUnknown(options, [...READ_OPTIONS, "baselineProject", "policy"]);
  const sources = [await sourceOf(earlier, "baseline"), await sourceOf(later, "document")];
  const policy = options.policy && (await policyFiles(options.policy));
  const flags = textOptions(options);
  const given = (call: Call) => [
    policy ? compiledPolicy(call, policy) : 0,
    ...sources.map((each) => call.struct(inputOf(call, each))),
    optionList(call, flags),
  ];
  const htmlIn = (call: Call) =>
    call.textFrom((html) =>
      call.c.vetbox_input_render_comparison(...given(call), call.text("html"), html, call.error),
    );
  await start();
  const reports = withCall((call) =>
    bothReports<ComparisonJson>(call, (into) =>
      call.c.vetbox_input_compare(...given(call), into, call.error),
    ),
  );
  return { ...reports, html: () => withCall(htmlIn) };
}

/** Gives a schedule's draft with the dates that its logic gives. */
export async function fill(
  draft: Document,
  options: { policy?: PolicySource } = {},
): Promise<Record<string, unknown>> {
  refuseUnknown(options, ["policy"]);
  const source = await sourceOf(draft, "draft");
  const policy = options.policy && (await policyFiles(options.policy));
  await start();
  return withCall((call) => {
    const contract = policy ? compiledPolicy(call, policy) : 0;
    const input = call.struct(inputOf(call, source));
    return JSON.parse(
      call.textFrom((filled) => call.c.vetbox_input_fill(contract, input, 0, filled, call.error)),
    );
  });
}
