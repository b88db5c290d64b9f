// Where things are, for all the tests of the package and the page.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const NATIVE = path.resolve(ROOT, process.env.VETBOX_BUILD ?? "build", "vetbox");
export const SHARED = process.env.VETBOX_SHARED;
export const needsShared = { skip: SHARED ? false : "VETBOX_SHARED is not set" };

export const example = (name) => path.join(ROOT, "examples", name);
export const sample = (name) => path.join(SHARED, "samples", name);
export const fileAt = (where) => ({ name: path.basename(where), bytes: fs.readFileSync(where) });
export const valueAt = (where) => JSON.parse(fs.readFileSync(where, "utf8"));

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), "vetbox-js-"));
after(() => fs.rmSync(scratch, { recursive: true, force: true }));

export const newFolder = () => fs.mkdtempSync(path.join(scratch, "f"));

export function write(name, contents, folder = newFolder()) {
  const where = path.join(folder, name);
  fs.writeFileSync(where, contents);
  return where;
}

export function run(program, words, options = {}) {
  const { status, stdout, stderr } = spawnSync(program, words, {
    encoding: "utf8",
    maxBuffer: 1 << 30,
    ...options,
  });
  return { code: status, out: stdout, err: stderr };
}

export const native = (...words) => run(NATIVE, words);

export function nativeTrace(document, ...flags) {
  const trace = path.join(newFolder(), "native.jsonl");
  native("validate", document, ...flags, "--trace", trace);
  return trace;
}
