// Which pack a file is most likely for. This goes by what the file holds, and never by which pack
// it would pass.
import { type Glance, loadPolicy } from "../../dist/index.js";

interface Schema {
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
}

/** The packs for JSON and its like. Among those that fit equally well, the first is picked. */
const PACKS_FOR_TREES = [
  "schedule",
  "budget",
  "safety_audit",
  "schedule_draft",
  "estimate_draft",
  "audit_draft",
  "corrective_actions",
  "estimate",
  "pay_application",
  "earned_value",
  "osha_300a",
];

/** A file that shares fewer keys than this with a pack may do so by chance. */
const LEAST_FIT = 2;

/** Counts the keys that the schema knows, less those that it requires and the outline lacks. */
function fitOf(outline: unknown, schema: Schema | undefined): number {
  if (!schema || typeof outline !== "object" || outline === null) return 0;
  if (Array.isArray(outline))
    return Math.max(0, ...outline.map((each) => fitOf(each, schema.items)));
  const known = Object.entries(schema.properties ?? {}).filter(([key]) => key in outline);
  const inner = known.map(([key, its]) => fitOf(memberOf(outline, key), its));
  const lacking = (schema.required ?? []).filter((key) => !(key in outline));
  return inner.reduce((sum, each) => sum + each, known.length - lacking.length);
}

let schemas: Promise<Schema[]> | undefined;

async function packForTree(outline: unknown): Promise<string | undefined> {
  schemas ??= Promise.all(
    PACKS_FOR_TREES.map(async (pack) => (await loadPolicy(`builtin:${pack}`)).jsonSchema()),
  );
  const fits = (await schemas).map((schema) => fitOf(outline, schema));
  const best = Math.max(...fits);
  return best >= LEAST_FIT ? PACKS_FOR_TREES[fits.indexOf(best)] : undefined;
}

function memberOf(outline: unknown, key: string): unknown {
  return (outline as Record<string, unknown> | null)?.[key];
}

/** Such a plan may keep its tasks under tags of any name, so its schema names none of its keys. */
function isTaskPlan(outline: unknown): boolean {
  const hasTitles = (list: unknown) =>
    Array.isArray(list) && list.some((each) => memberOf(each, "title") !== undefined);
  const tags = [outline, ...Object.values(outline ?? {})];
  return tags.some((tag) => hasTitles(memberOf(tag, "tasks") ?? memberOf(tag, "userStories")));
}

async function likelyPack(seen: Glance): Promise<string | undefined> {
  if (seen.family === "schedule") return "dcma14";
  if (seen.family === "sheet") return seen.pack;
  if (seen.format === "diff" || seen.format === "change") return "code_change";
  return isTaskPlan(seen.outline) ? "task_plan" : packForTree(seen.outline);
}

export async function namesByLikelyPack(seen: Map<File, Glance>): Promise<Map<string, string[]>> {
  const names = new Map<string, string[]>();
  for (const [file, each] of seen) {
    const pack = await likelyPack(each);
    if (pack) names.set(pack, [...(names.get(pack) ?? []), file.name]);
  }
  return names;
}
