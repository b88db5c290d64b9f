// What the user has said of a sheet, as a policy that extends another. The page judges by this very
// text, so the file that it saves gives the same result.
import type { Choices, Mapping } from "../job.js";
import type { BasePolicy } from "./policies.js";

const MAPPED_POLICY = "my-columns.toml";

const OPENING =
  "# Says how to read your sheets. Give this file to vetbox together with each of them.";

/** A string of JSON is one of TOML too, but for DEL, which TOML wants escaped. */
function quoted(text: string): string {
  return JSON.stringify(text).replaceAll("\x7f", "\\u007f");
}

function keyOf(field: string): string {
  return /^[\w-]+$/.test(field) ? field : quoted(field);
}

/** A policy as this file writes it: for each table, each key with its value in TOML. */
type Tables = Record<"policy" | "input" | "input.columns", Map<string, string>>;

function noTables(): Tables {
  return { policy: new Map(), input: new Map(), "input.columns": new Map() };
}

function textOf(tables: Tables): string {
  const parts = Object.entries(tables)
    .filter(([, keys]) => keys.size)
    .map(([name, keys]) => [`[${name}]`, ...[...keys].map((pair) => pair.join(" = "))].join("\n"));
  return `${[OPENING, ...parts].join("\n\n")}\n`;
}

/**
 * Parses a policy that the page has saved. It gives undefined for any other text, such as one to
 * which the user has added a rule or a comment.
 */
function tablesOf(text: string): Tables | undefined {
  const tables = noTables();
  for (const part of text.trimEnd().split("\n\n").slice(1)) {
    const [heading = "", ...lines] = part.split("\n");
    const keys = Object.entries(tables).find(([name]) => heading === `[${name}]`)?.[1];
    for (const [, key = "", value = ""] of lines.map((line) => /^(.*?) = (.*)$/.exec(line) ?? [])) {
      keys?.set(key, value);
    }
  }
  return textOf(tables) === text ? tables : undefined;
}

/**
 * The tables to start from. A policy that the page has saved is amended and not extended, so that
 * the user still needs only one file.
 */
function startingTables(base: BasePolicy): Tables {
  const saved = base.text && tablesOf(base.text);
  if (saved) return saved;
  const tables = noTables();
  tables.policy.set("name", quoted(`${base.loaded.name}-my-columns`));
  tables.policy.set("extends", quoted(base.path));
  return tables;
}

/**
 * A heading outlives the moving of a column, so letters are only for a column without one. The
 * reader finds the row of headings by those that are required, so at least one must be.
 */
function setColumns(columns: Map<string, string>, { fields, dropped }: Mapping): void {
  for (const [key, value] of columns) if (value !== "false") columns.delete(key);
  const headed = fields.filter((each) => each.heading !== undefined);
  const anchor = headed.find((each) => each.required) ?? headed[0];
  for (const { field, required, column, heading } of fields) {
    const isOptional = !required && field !== anchor?.field;
    const place = heading === undefined ? `column = "${column}"` : `header = ${quoted(heading)}`;
    columns.set(keyOf(field), `{ ${place}${isOptional ? ", optional = true" : ""} }`);
  }
  for (const field of dropped) columns.set(keyOf(field), "false");
}

/** The policy that holds the user's choices, or undefined if none of those needs a policy. */
export function mappedPolicy(base: BasePolicy, choices: Choices): File | undefined {
  const { mapping, dates, decimal, encoding } = choices;
  if (!mapping && !dates && !decimal) return undefined;
  const tables = startingTables(base);
  for (const [key, value] of Object.entries({ sheet: mapping?.sheet, encoding, dates, decimal })) {
    if (value) tables.input.set(key, quoted(value));
  }
  if (mapping) setColumns(tables["input.columns"], mapping);
  const extendsNamesake = tables.policy.get("extends") === quoted(MAPPED_POLICY);
  return new File([textOf(tables)], extendsNamesake ? `more-${MAPPED_POLICY}` : MAPPED_POLICY);
}
