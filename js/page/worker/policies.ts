// The policy of a job: a pack or the user's own, with what they have said of a sheet laid over it.
import { loadPolicy, type Policy } from "../../dist/index.js";
import { type Choices, type Mapping, OWN_POLICY } from "../job.js";
import { PACK_TITLES } from "../packs.js";
import type { Desk } from "./desk.js";

export const MAPPED_POLICY = "my-columns.toml";

export interface BasePolicy {
  /** As --policy and `extends` take it. */
  path: string;
  title: string;
  loaded: Policy;
}

/** Of several files, the policy is the one that no other names as its parent. */
async function outermost(files: File[]): Promise<File> {
  const policies = files.filter((each) => /\.toml$/i.test(each.name));
  const texts = await Promise.all(policies.map((each) => each.text()));
  const parents = texts.map((text) => /^\s*extends\s*=\s*["'](.*)["']/m.exec(text)?.[1]);
  return policies.find((each) => !parents.includes(each.name)) ?? (files[0] as File);
}

export async function basePolicy(desk: Desk, pack: string, files: File[]): Promise<BasePolicy> {
  if (pack !== OWN_POLICY) {
    const path = `builtin:${pack}`;
    return { path, title: PACK_TITLES[pack] ?? pack, loaded: await loadPolicy(path) };
  }
  const own = await outermost(files);
  await desk.placeAll(files);
  const loaded = await loadPolicy(own, { files: files.filter((each) => each !== own) });
  return { path: await desk.place(own), title: own.name, loaded };
}

/** A string of JSON is one of TOML too, but for DEL, which TOML wants escaped. */
function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

function keyOf(field: string): string {
  return /^[\w-]+$/.test(field) ? field : quoted(field);
}

/** A heading outlives the moving of a column, so letters are only for a column without one. */
function columnLines({ fields, dropped }: Mapping): string[] {
  const placed = fields.map(({ field, required, column, heading }) => {
    const place = heading === undefined ? `column = "${column}"` : `header = ${quoted(heading)}`;
    return `${keyOf(field)} = { ${place}${required ? "" : ", optional = true"} }`;
  });
  return ["", "[input.columns]", ...placed, ...dropped.map((field) => `${keyOf(field)} = false`)];
}

/** Undefined if the user has said nothing that only a policy can say. */
export function mappedPolicy(base: BasePolicy, choices: Choices): string | undefined {
  const { mapping, dates, decimal, encoding } = choices;
  if (!mapping && !dates && !decimal) return undefined;
  const settings = Object.entries({ sheet: mapping?.sheet, encoding, dates, decimal });
  return [
    "# Says how to read your sheets. Give this file to vetbox together with each of them.",
    "",
    "[policy]",
    `name = ${quoted(`${base.loaded.name}-my-columns`)}`,
    `extends = ${quoted(base.path)}`,
    "",
    "[input]",
    ...settings.flatMap(([key, value]) => (value ? [`${key} = ${quoted(value)}`] : [])),
    ...(mapping ? columnLines(mapping) : []),
    "",
  ].join("\n");
}
