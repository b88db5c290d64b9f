// Sorts the files that the user has given, and turns away those that cannot be checked.
import { pathsAmong } from "./policy_files.js";

/** A browser gives the module at most 4 GiB, and a check takes several times its file. */
const MOST_MEGABYTES = 250;
const OPENING_BYTES = 64 << 10;

/** Files were turned away. The message is for the user. */
export class Refusal extends Error {}

export interface Sorted {
  documents: File[];
  trace: File | undefined;
  policyFiles: File[];
}

/** A copy in memory, so that what is saved later is of the very bytes that were checked. */
async function snapshotOf(file: File): Promise<File> {
  let bytes: ArrayBuffer;
  try {
    bytes = await file.arrayBuffer();
  } catch {
    throw new Refusal(`${file.name} cannot be opened. If it is a folder, choose the files in it.`);
  }
  return new File([bytes], file.name);
}

export async function takeFiles(files: File[]): Promise<File[]> {
  const megabytes = Math.ceil(files.reduce((sum, each) => sum + each.size, 0) / 1e6);
  if (megabytes > MOST_MEGABYTES) {
    const subject = files.length === 1 ? `${files[0]?.name} is` : "These files are";
    throw new Refusal(
      `${subject} too large for this page: ${megabytes.toLocaleString("en")} MB, where it takes ` +
        `${MOST_MEGABYTES} MB at a time.`,
    );
  }
  const taken = await Promise.all(files.map(snapshotOf));
  if (taken.length === 1 && !megabytes) {
    throw new Refusal(`${files[0]?.name} is empty, so there is nothing to check.`);
  }
  return taken;
}

async function kindOf(file: File): Promise<keyof Sorted> {
  const opening = await file.slice(0, OPENING_BYTES).text();
  if (/^\{[^\n]*"type": ?"header"/.test(opening) && /"(prev_)?hash"/.test(opening)) return "trace";
  const isPolicy = /\.toml$/i.test(file.name) && /^\s*\[policy\]/m.test(opening);
  return isPolicy ? "policyFiles" : "documents";
}

/**
 * Tells documents, a trace and the files of a policy apart. `inHand` are the files of the policy
 * that is in use, which may name one of those given.
 */
export async function sortFiles(given: File[], inHand: File[]): Promise<Sorted> {
  const files = await takeFiles(given);
  const kinds = await Promise.all(files.map(kindOf));
  const policies = files.filter((_, index) => kinds[index] === "policyFiles");
  const named = await pathsAmong(files, [...policies, ...inHand]);
  const those = (kind: keyof Sorted) =>
    files.filter((each, index) => (named.has(each) ? "policyFiles" : kinds[index]) === kind);
  const [trace, ...otherTraces] = those("trace");
  const documents = those("documents");
  if (otherTraces.length) throw new Refusal("These are several traces. Give one at a time.");
  if (trace && documents.length > 1) {
    throw new Refusal("Give a trace with one document: the one that it is said to be of.");
  }
  return { documents, trace, policyFiles: those("policyFiles") };
}
