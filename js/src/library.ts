// The one instance behind the package's functions.
//
// No object that a caller holds owns any of its memory. A report keeps its inputs in JavaScript,
// and judges them again for each format, as the C library does. So nothing needs closing, and the
// instance can be dropped at any time: after a trap, or when a large document has made it grow.
import { disk } from "#disk";
import { PolicyError, VetboxError } from "./errors.js";
import { inputOf, type NamedBytes } from "./inputs.js";
import { compiledModule } from "./wasm/compile.js";
import type { Pointer } from "./wasm/heap.js";
import { Call, Instance, isTrap, trapMessage } from "./wasm/instance.js";
import { MemoryHost } from "./wasm/memory_host.js";

const MOST_KEPT_POLICIES = 16;
const MOST_KEPT_BYTES = 256 << 20;

/** The files of a policy: its own, and then the parents and schemas that it names. */
export type PolicyFiles = readonly [NamedBytes, ...NamedBytes[]];

let module: WebAssembly.Module | undefined;
let instance: Instance | undefined;
let clock = new Date();

/** The policies that the instance has compiled, with the one that was used longest ago first. */
const policies = new Map<PolicyFiles, Pointer>();

/** Every function that a caller can reach first awaits this. */
export async function start(): Promise<void> {
  module = await compiledModule();
}

function drop(): void {
  instance = undefined;
  policies.clear();
}

function running(): Instance {
  if (!module) throw new VetboxError("the module has not been started");
  instance ??= new Instance(module, {
    host: disk ?? new MemoryHost(),
    streams: [],
    now: () => clock,
  });
  return instance;
}

/**
 * Runs `work` with a Call into the instance. The module takes `moment` for the present, so that
 * "today" stays the same day when a document is judged again.
 */
export function withCall<Result>(work: (call: Call) => Result, moment = new Date()): Result {
  const call = new Call(running());
  clock = moment;
  try {
    return work(call);
  } catch (error) {
    if (!isTrap(error)) throw error;
    drop();
    throw new VetboxError(trapMessage(error), { cause: error });
  } finally {
    if (call.heap.size > MOST_KEPT_BYTES) drop();
    if (instance) call.end();
  }
}

/** Hands a compiled policy over to the instance, which frees it when it has too many. */
export function keepPolicy(call: Call, files: PolicyFiles, compiled: Pointer): Pointer {
  policies.delete(files);
  policies.set(files, compiled);
  for (const [oldest, its] of policies) {
    if (policies.size <= MOST_KEPT_POLICIES) break;
    policies.delete(oldest);
    call.c.vetbox_policy_free(its);
  }
  return compiled;
}

function assemble(call: Call, [source, ...others]: PolicyFiles): Pointer {
  const own = call.struct(inputOf(call, source));
  const named = call.list(others.map((each) => inputOf(call, each)));
  return call.check(call.c.vetbox_policy_assemble(own, named, 0, call.error), PolicyError);
}

export function compiledPolicy(call: Call, files: PolicyFiles): Pointer {
  return keepPolicy(call, files, policies.get(files) ?? assemble(call, files));
}
