// A document with all that its judgement depends on, kept so that it can be judged again.
import { inputOf, type Source, sourceOf } from "./inputs.js";
import { compiledPolicy, type PolicyFiles } from "./library.js";
import { optionList, type TextOption, textOptions, type ValidateOptions } from "./options.js";
import { type PolicySource, policyFiles } from "./policy.js";
import type { Call } from "./wasm/instance.js";

export interface Submission {
  policy: PolicyFiles;
  document: Source;
  baseline: Source | undefined;
  references: [string, Source][];
  options: TextOption[];
  moment: Date;
}

export async function submit(
  document: unknown,
  policy: PolicySource,
  given: ValidateOptions,
): Promise<Submission> {
  // Another thread compiles the module while this one copies the document.
  const [files, source] = await Promise.all([policyFiles(policy), sourceOf(document, "document")]);
  const references: [string, Source][] = [];
  for (const [name, each] of Object.entries(given.refs ?? {})) {
    references.push([name, await sourceOf(each, name)]);
  }
  const options = textOptions(given);
  if (source.isValue) options.push(["positions", "none"]);
  return {
    document: source,
    baseline: given.baseline === undefined ? undefined : await sourceOf(given.baseline, "baseline"),
    policy: files,
    references,
    options,
    moment: new Date(),
  };
}

/** The first five arguments of vetbox_input_validate_with() and vetbox_input_probe_with(). */
export function argumentsOf(call: Call, work: Submission, more: TextOption[]): number[] {
  return [
    compiledPolicy(call, work.policy),
    call.struct(inputOf(call, work.document)),
    work.baseline ? call.struct(inputOf(call, work.baseline)) : 0,
    call.list(work.references.map(([name, file]) => [call.text(name), ...inputOf(call, file)])),
    optionList(call, [...work.options, ...more]),
  ];
}
