// The policy of a job: a pack, or the user's own files.
import { loadPolicy, type Policy, PolicyError } from "../../dist/index.js";
import { OWN_POLICY } from "../job.js";
import { PACK_TITLES } from "../packs.js";
import { pathsAmong } from "../policy_files.js";
import type { Desk } from "./desk.js";

export interface BasePolicy {
  /** As --policy and `extends` take it. */
  path: string;
  title: string;
  loaded: Policy;
  /** Of the user's own policy. */
  text?: string;
}

/** Of several files, the policy is the one that no other names. */
async function ownPolicy(desk: Desk, files: File[]): Promise<BasePolicy> {
  const paths = await pathsAmong(files, files);
  const [own = files[0] as File, ...rivals] = files.filter((each) => !paths.has(each));
  if (rivals.length) {
    const names = [own, ...rivals].map((each) => each.name).join(" and ");
    throw new PolicyError(`${names} do not name one another. Give one policy at a time.`);
  }
  const named = [...paths]
    .filter(([file]) => file !== own)
    .map(([file, path]) => new File([file], path));
  const path = await desk.place(own);
  for (const each of named) desk.host.add(each.name, new Uint8Array(await each.arrayBuffer()));
  const loaded = await loadPolicy(own, { files: named });
  return { path, title: own.name, loaded, text: await own.text() };
}

export async function basePolicy(desk: Desk, pack: string, files: File[]): Promise<BasePolicy> {
  if (pack === OWN_POLICY) return ownPolicy(desk, files);
  const path = `builtin:${pack}`;
  return { path, title: PACK_TITLES[pack] ?? pack, loaded: await loadPolicy(path) };
}
