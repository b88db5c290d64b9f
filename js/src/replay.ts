// Checking a trace, with the pins that the caller demands of it.

import { VetboxError } from "./errors.js";
import {
  asFile,
  copyOfBytes,
  type Document,
  type FileInput,
  inputOf,
  type NamedBytes,
  sourceOf,
} from "./inputs.js";
import { start, withCall } from "./library.js";
import { demandText, refuseUnknown } from "./options.js";
import { type PolicySource, policyFiles } from "./policy.js";
import type { ReplayJson } from "./results.js";
import { toBytes } from "./wasm/heap.js";

/** Anyone can make a sound trace from inputs of their own. Pins demand the ones that you mean. */
export interface Pins {
  policy?: PolicySource;
  document?: Document;
  baseline?: Document;
  baselineProject?: string;
  refs?: Record<string, Document>;
  /** The format in which the document was read. */
  format?: string;
  asOf?: string;
  /** The trace's last hash. */
  expect?: string;
  /** Demands a pass, both as recorded and by today's rules. */
  requirePass?: boolean;
}

export interface Replay extends Readonly<ReplayJson> {
  /** What `vetbox replay` prints. */
  text(): string;
  /** The report of the trace, which says what vouched for it. */
  html(): string;
}

/** The values of vetbox_pin_kind. */
const KINDS = {
  policy: 1,
  document: 2,
  expect: 3,
  requirePass: 4,
  baseline: 6,
  asOf: 7,
  format: 8,
  baselineProject: 9,
  refs: 10,
};

/** The pins as vetbox.h takes them: each names a text, or one of the files. */
interface Pinned {
  pins: [number, string][];
  files: NamedBytes[];
}

/**
 * Adds a document to the pinned files, and gives its path. Files are found by name, so one whose
 * name is taken, or could be a policy's, is put in a folder.
 */
async function shelve(pinned: Pinned, given: unknown, stem: string): Promise<string> {
  const { name, bytes } = await sourceOf(given, stem);
  const isTaken = pinned.files.some((each) => each.name === name) || /^builtin:|\.toml$/.test(name);
  const path = isTaken ? `${stem} ${pinned.files.length + 1}/${name}` : name;
  pinned.files.push({ name: path, bytes });
  return path;
}

async function addPin(pinned: Pinned, name: keyof Pins, value: unknown): Promise<void> {
  const add = (text: string) => pinned.pins.push([KINDS[name], text]);
  if (name === "policy") {
    const files = await policyFiles(value as PolicySource);
    pinned.files.push(...files);
    add(files[0].name);
  } else if (name === "document" || name === "baseline") {
    add(await shelve(pinned, value, name));
  } else if (name === "refs") {
    for (const [key, each] of Object.entries(value as object)) {
      add(`${key}=${await shelve(pinned, each, key)}`);
    }
  } else if (name === "requirePass") {
    if (value) add("");
  } else {
    add(demandText(name, value));
  }
}

/**
 * Collects the pins. One that is undefined is refused: it is most likely a slip, and to drop it
 * would let a forgery through.
 */
async function gather(given: Pins): Promise<Pinned> {
  refuseUnknown(given, Object.keys(KINDS));
  const pinned: Pinned = { pins: [], files: [] };
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined || value === null)
      throw new VetboxError(`the pin ${name} has no value`);
    await addPin(pinned, name as keyof Pins, value);
  }
  return pinned;
}

async function traceOf(given: unknown): Promise<NamedBytes> {
  const file = await asFile(given);
  if (file) return file;
  const bytes = typeof given === "string" ? toBytes(given) : copyOfBytes(given);
  if (!bytes) throw new VetboxError("a trace must be bytes, text or a file");
  return { name: "trace.jsonl", bytes };
}

function reportOf(trace: NamedBytes, { pins, files }: Pinned, format: string): string {
  return withCall((call) => {
    const replayed = call.check(
      call.c.vetbox_input_replay(
        call.struct(inputOf(call, trace)),
        call.list(pins.map(([kind, value]) => [kind, call.text(value)])),
        call.list(files.map((each) => inputOf(call, each))),
        call.text(format),
        0,
        call.error,
      ),
    );
    call.atEnd(() => call.c.vetbox_replay_free(replayed));
    return call.heap.text(call.c.vetbox_replay_get_report(replayed));
  });
}

/**
 * Checks a trace's chain of hashes, and recomputes its verdict from the inputs that it holds.
 * A string is the trace's text. This rejects if it is no trace, or needs a newer vetbox.
 */
export async function replay(
  trace: Uint8Array | ArrayBuffer | string | FileInput,
  pins: Pins = {},
): Promise<Replay> {
  const file = await traceOf(trace);
  const pinned = await gather(pins);
  await start();
  return Object.freeze({
    ...(JSON.parse(reportOf(file, pinned, "json")) as ReplayJson),
    text: () => reportOf(file, pinned, "text"),
    html: () => reportOf(file, pinned, "html"),
  });
}
