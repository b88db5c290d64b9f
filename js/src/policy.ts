// Loading a policy, and what a caller can ask of one.

import { disk, withSlashes } from "#disk";
import { PolicyError } from "./errors.js";
import { type FileInput, fileOf, type NamedBytes } from "./inputs.js";
import { compiledPolicy, keepPolicy, type PolicyFiles, start, withCall } from "./library.js";
import { refuseUnknown } from "./options.js";
import type { Severity } from "./results.js";
import type { Pointer } from "./wasm/heap.js";
import { type Call, WORD_BYTES } from "./wasm/instance.js";

export interface Rule {
  id: string;
  description: string;
  severity: Severity;
  check: string;
  params: Record<string, unknown>;
}

interface Description {
  name: string;
  domain: string;
  version: string;
  gate: string;
  rules: Rule[];
  tables: Record<string, unknown>;
}

/** A loaded policy. It never changes, and needs no closing. */
export interface Policy extends Readonly<Description> {
  /** What to tell a model before it writes a document. */
  brief(): string;
  /** The document's JSON Schema. A strict one suits the structured output of models. */
  jsonSchema(options?: { strict?: boolean }): Record<string, unknown>;
}

/** A policy; or "builtin:NAME", a path under Node, or a TOML file, to be loaded for one use. */
export type PolicySource = Policy | string | FileInput;

const filesOfPolicies = new WeakMap<object, PolicyFiles>();

/** Copies what a policy was made from, so that it outlives the instance and the files on disk. */
function inputsOf(call: Call, compiled: Pointer): PolicyFiles {
  const input = call.zeroed(3 * WORD_BYTES);
  const files: NamedBytes[] = [];
  for (;;) {
    call.c.vetbox_policy_get_input(input, compiled, files.length);
    const [name = 0, bytes = 0, length = 0] = call.heap.words(input, 3);
    if (!name) return files as unknown as PolicyFiles;
    files.push({ name: call.heap.text(name), bytes: call.heap.bytes(bytes, length).slice() });
  }
}

function readNamed(name: string): PolicyFiles {
  if (!disk && !name.startsWith("builtin:")) {
    throw new PolicyError(`there is no disk to read ${name} from; give { name, bytes }`);
  }
  return withCall((call) => {
    const path = call.text(withSlashes(name));
    const compiled = call.check(call.c.vetbox_policy_load(path, 0, call.error), PolicyError);
    const files = inputsOf(call, compiled);
    keepPolicy(call, files, compiled);
    return files;
  });
}

/** @internal */
export async function policyFiles(source: PolicySource): Promise<PolicyFiles> {
  await start();
  if (typeof source === "string") return readNamed(source);
  return filesOfPolicies.get(source) ?? [await fileOf(source, "a policy that is not loaded")];
}

function briefOf(files: PolicyFiles, format: string): string {
  return withCall((call) => {
    const compiled = compiledPolicy(call, files);
    const named = call.text(format);
    return call.textFrom((brief) => call.c.vetbox_policy_brief(compiled, named, brief, call.error));
  });
}

function descriptionOf(files: PolicyFiles): Description {
  return withCall((call) => {
    const compiled = compiledPolicy(call, files);
    return JSON.parse(
      call.textFrom((json) => call.c.vetbox_policy_describe(compiled, json, call.error)),
    );
  });
}

/**
 * Loads "builtin:NAME", a path under Node, or a TOML file in memory. For the last, `files` are the
 * parents and schemas that it names. Rejects with a PolicyError if any rule is malformed.
 */
export async function loadPolicy(
  source: string | FileInput,
  options: { files?: FileInput[] } = {},
): Promise<Policy> {
  refuseUnknown(options, typeof source === "string" ? [] : ["files"]);
  const named = await Promise.all((options.files ?? []).map((each) => fileOf(each, "each file")));
  const own = await policyFiles(source);
  const files: PolicyFiles = named.length ? [...own, ...named] : own;
  const policy: Policy = Object.freeze({
    ...descriptionOf(files),
    brief: () => briefOf(files, "text"),
    jsonSchema: ({ strict = false } = {}) =>
      JSON.parse(briefOf(files, strict ? "strict-schema" : "schema")),
  });
  filesOfPolicies.set(policy, files);
  return policy;
}
