// What a caller may give as a document, and how that becomes the bytes that are judged.
import { VetboxError } from "./errors.js";
import { toBytes } from "./wasm/heap.js";
import type { Call } from "./wasm/instance.js";

/** A file. The extension of its name picks the reader, and a trace records the name. */
export interface NamedBytes {
  name: string;
  bytes: Uint8Array;
}

/** A file in memory, or one that a browser's user has chosen. */
export type FileInput = { name: string; bytes: Uint8Array | ArrayBuffer } | File;

/** A file; a string, which is a model's reply; or any other value, which is judged as its JSON. */
export type Document = FileInput | string | object;

export interface Source extends NamedBytes {
  /** Whether it was a value and never a file, so that lines and columns would mean nothing. */
  isValue: boolean;
}

/** A value's built-in class. `instanceof` would miss one made in a frame or by a test runner. */
function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}

/** Gives a copy, so that a later change by the caller cannot reach a report's trace. */
export function copyOfBytes(given: unknown): Uint8Array | undefined {
  if (kindOf(given) === "ArrayBuffer") return new Uint8Array(given as ArrayBuffer).slice();
  if (!ArrayBuffer.isView(given)) return undefined;
  return new Uint8Array(given.buffer, given.byteOffset, given.byteLength).slice();
}

/** Gives a file's name and a copy of its bytes, or undefined if `given` is not a file. */
export async function asFile(given: unknown): Promise<NamedBytes | undefined> {
  if (typeof given !== "object" || given === null) return undefined;
  const { name, bytes } = given as { name?: unknown; bytes?: unknown };
  const isBlob = given instanceof Blob;
  const contents = isBlob ? new Uint8Array(await given.arrayBuffer()) : copyOfBytes(bytes);
  if (!contents && Object.keys(given).sort().join() === "bytes,name") {
    throw new VetboxError("the bytes of a file must be a Uint8Array or an ArrayBuffer");
  }
  if (!contents) return undefined;
  if (typeof name !== "string" || !name) throw new VetboxError("a file needs a name");
  return { name, bytes: contents };
}

export async function fileOf(given: unknown, role: string): Promise<NamedBytes> {
  const file = await asFile(given);
  if (!file) throw new VetboxError(`${role} must be a File or { name, bytes }`);
  return file;
}

/** What JSON.stringify() would quietly turn into null or {}, so that no rule could object to it. */
function lossIn(value: unknown): string | undefined {
  if (typeof value === "number") return Number.isFinite(value) ? undefined : String(value);
  if (typeof value === "function" || typeof value === "symbol") return `a ${typeof value}`;
  if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
  const kind = kindOf(value);
  if (kind === "Date") return Number.isNaN(Number(value)) ? "an invalid Date" : undefined;
  return kind === "Object" || "toJSON" in value ? undefined : `a ${kind}`;
}

/** Gives the path to the first such loss, and what it is. */
function findLoss(value: unknown): [string, string] | undefined {
  if (typeof value === "string") return undefined;
  const loss = lossIn(value);
  if (loss) return ["", loss];
  if (typeof value !== "object" || value === null || "toJSON" in value) return undefined;
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      const found = findLoss(value[index]);
      if (found) return [`[${index}]${found[0]}`, found[1]];
    }
    return undefined;
  }
  for (const key in value) {
    const found = findLoss((value as Record<string, unknown>)[key]);
    if (found) return [`.${key}${found[0]}`, found[1]];
  }
  return undefined;
}

function jsonOf(value: unknown): string {
  if (copyOfBytes(value)) throw new VetboxError("bytes need a name: give { name, bytes }");
  if (value === undefined) throw new VetboxError("there is no document");
  let json: string;
  try {
    json = JSON.stringify(value);
  } catch (error) {
    throw new VetboxError(`the value cannot be written as JSON: ${(error as Error).message}`);
  }
  const loss = findLoss(value);
  if (loss) throw new VetboxError(`$${loss[0]} is ${loss[1]}, which JSON cannot hold`);
  return json;
}

/** `stem` names a document that is no file, as "baseline" does in "baseline.json". */
export async function sourceOf(given: unknown, stem: string): Promise<Source> {
  const file = await asFile(given);
  if (file) return { ...file, isValue: false };
  if (typeof given === "string") {
    return { name: `${stem}.md`, bytes: toBytes(given), isValue: false };
  }
  return { name: `${stem}.json`, bytes: toBytes(jsonOf(given)), isValue: true };
}

/** @internal The members of a vetbox_input, each as one word of memory. */
export function inputOf(call: Call, file: NamedBytes): number[] {
  return [call.text(file.name), call.bytes(file.bytes), file.bytes.length];
}
