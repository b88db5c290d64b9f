// One running copy of the module, and the memory that a call into it borrows.
import { VetboxError } from "../errors.js";
import { Heap, type Pointer, toBytes, toText } from "./heap.js";
import { importsFor, type World } from "./imports.js";

/** The functions of vetbox.h that the package calls, and those of js/module/host_system.c. */
type ExportName =
  | "_initialize"
  | "allocate"
  | "release"
  | "set_environment"
  | "vetbox_bytes_free"
  | "vetbox_command_run"
  | `vetbox_input_${"compare" | "fill" | "glance" | "probe_with" | "replay" | "schedule"}`
  | `vetbox_input_${"render_comparison" | "validate_with"}`
  | `vetbox_policy_${"assemble" | "brief" | "describe" | "free" | "get_input" | "load"}`
  | `vetbox_replay_${"free" | "get_report"}`
  | `vetbox_report_${"free" | "get_counts" | "get_verdict" | "render" | "render_trace"}`;

/** Every argument and result is a number. C returns a struct through a first, extra argument. */
export type Exports = Record<ExportName, (...numbers: number[]) => number>;

export const WORD_BYTES = 4;
const ERROR_BYTES = 2048;

export class Instance {
  readonly c: Exports;
  readonly heap: Heap;

  constructor(module: WebAssembly.Module, world: World) {
    const { exports } = new WebAssembly.Instance(
      module,
      importsFor(world, () => this.heap),
    );
    this.heap = new Heap(exports.memory as WebAssembly.Memory);
    this.c = exports as Exports;
    this.c._initialize();
  }
}

/** Whether the module was stopped half way, after which its memory cannot be trusted. */
export function isTrap(error: unknown): error is Error {
  const isFirefoxOverflow = error instanceof Error && error.name === "InternalError";
  return (
    error instanceof WebAssembly.RuntimeError || error instanceof RangeError || isFirefoxOverflow
  );
}

export function trapMessage(error: Error): string {
  return `the input is too large or too deeply nested for WebAssembly (${error.message})`;
}

/** Lays arguments out in the module's memory, reads results back, and frees both at its end. */
export class Call {
  readonly c: Exports;
  readonly heap: Heap;
  /** A vetbox_error, for the last argument. */
  readonly error: Pointer;
  readonly #endings: (() => void)[] = [];

  constructor(instance: Instance) {
    this.c = instance.c;
    this.heap = instance.heap;
    this.error = this.zeroed(ERROR_BYTES);
  }

  atEnd(ending: () => void): void {
    this.#endings.push(ending);
  }

  end(): void {
    for (const ending of this.#endings.reverse()) ending();
  }

  #allocate(size: number): Pointer {
    const at = size < 2 ** 31 ? this.c.allocate(size) : 0;
    if (!at) throw new VetboxError("out of memory");
    this.atEnd(() => this.c.release(at));
    return at;
  }

  zeroed(size: number): Pointer {
    const at = this.#allocate(size);
    this.heap.bytes(at, size).fill(0);
    return at;
  }

  bytes(bytes: Uint8Array): Pointer {
    const at = this.#allocate(bytes.length);
    this.heap.bytes(at, bytes.length).set(bytes);
    return at;
  }

  /** C would take a NUL for the end, and so act on other words than were given. */
  text(text: string): Pointer {
    if (text.includes("\0")) throw new VetboxError("a name or an option holds a NUL");
    return this.bytes(toBytes(`${text}\0`));
  }

  struct(words: number[]): Pointer {
    const at = this.#allocate(words.length * WORD_BYTES);
    this.heap.words(at, words.length).set(words);
    return at;
  }

  /** An array of structs with a zeroed one at its end. None here has more than four words. */
  list(structs: number[][]): Pointer {
    return this.struct([...structs.flat(), 0, 0, 0, 0]);
  }

  /** Passes on the result of a function, or throws its error if that is NULL or false. */
  check(result: number, Kind: typeof VetboxError = VetboxError): number {
    if (!result) throw new Kind(this.heap.text(this.error));
    return result;
  }

  /** Copies a vetbox_bytes out of the module, and frees it there. */
  takeBytes(at: Pointer): Uint8Array {
    const [start = 0, length = 0] = this.heap.words(at, 2);
    const copy = this.heap.bytes(start, length).slice();
    this.c.vetbox_bytes_free(at);
    return copy;
  }

  /** Calls a function that fills a vetbox_bytes. */
  bytesFrom(fill: (result: Pointer) => number): Uint8Array {
    const result = this.zeroed(2 * WORD_BYTES);
    this.check(fill(result));
    return this.takeBytes(result);
  }

  textFrom(fill: (result: Pointer) => number): string {
    return toText(this.bytesFrom(fill));
  }
}
