// The C code advises people at a terminal, by naming flags and keys of a policy. Here the same
// advice names the page's own controls.
import type { TextChoice } from "./job.js";

const OPTIONS = "under More options";

/** Each row is the advice as the C code words it, the page's words, and the control that helps. */
const ADVICE: [RegExp, string, TextChoice?][] = [
  [
    /byte 0x\w+ is not UTF-8;/g,
    "this has letters in an encoding that it does not name;",
    "encoding",
  ],
  [/(\. The row has .*)?\. Say which to read, as in --.*/s, "."],
  [/; if that is a title, give \[input\.columns\].*/s, ""],
  [/give its head(er|ing)( for \w+)? under \[input\.columns\]/g, "point at it under Columns"],
  [/ under \[input\.columns\]/g, " under Columns"],
  [/ under \[input\] describes/g, " in the policy describes"],
  [/; see `vetbox schedule`/g, ""],
  [/give --column \S+=\S+/g, "point at it under Columns"],
  [/name the file's encoding, as in --encoding \S+/g, `choose its encoding ${OPTIONS}`, "encoding"],
  [/`iconv -l` lists the names, such as \S+/g, `choose another ${OPTIONS}`, "encoding"],
  [/give --encoding utf-16/g, `choose that encoding ${OPTIONS}`, "encoding"],
  [/give --encoding, as in .* or utf-8/g, `choose the encoding ${OPTIONS}`, "encoding"],
  [/with --encoding(, as in windows-1251 .* or utf-8)?/g, OPTIONS, "encoding"],
  [/give --input-format (\w+)/g, `choose "$1" for Read as, ${OPTIONS}`, "format"],
  [/--input-format diff if its name .*/s, `"diff" for Read as, ${OPTIONS}`, "format"],
  [/set dates = .* under \[input\]/g, `choose the order of day and month ${OPTIONS}`, "dates"],
  [/set decimal = .* under \[input\]/g, `choose the decimal sign ${OPTIONS}`, "decimal"],
  [/ \((dates|decimal) under \[input\] says which is meant\)/g, ""],
  [/as \[input\] dates = "\w+" says/g, `as was chosen ${OPTIONS}`, "dates"],
  [/as \[input\] decimal = "." says/g, `as was chosen ${OPTIONS}`, "decimal"],
  [/, or leave its row out with skip_rows under \[input\]/g, ""],
  [/narrow total_row under \[input\], and give .*/s, "leave only one row that reads as the total"],
  [/give --sheet .* as sheet under \[input\]/g, `choose one ${OPTIONS}`, "sheet"],
  [/name it with --sheet or as sheet under \[input\]/g, `choose it ${OPTIONS}`, "sheet"],
  [/give --sheet to choose/g, `choose the sheet ${OPTIONS}`, "sheet"],
  [/with --(baseline-)?project NAME/g, OPTIONS, "project"],
  [/(with|as) --baseline(?![-\w])/g, `as the baseline, ${OPTIONS}`],
  [/see --baseline(?![-\w])/g, `add one ${OPTIONS}`],
  [/with --ref \S+=FILE/g, OPTIONS],
  [/with --as-of|--as-of YYYY-MM-DD/g, OPTIONS, "asOf"],
  [/ with --(expect|signers)( or --signers)?/g, ` ${OPTIONS}`, "expect"],
  [/--format csv/g, "Save findings"],
  [/; to check the lines alone, `vetbox init --from FILE` drafts a policy/g, ""],
  [/; `vetbox validate --trace FILE` writes one/g, ""],
];

export function inPageWords(message: string): string {
  return ADVICE.reduce((text, [advice, own]) => text.replace(advice, own), message);
}

export function remedyFor(message: string): TextChoice | undefined {
  return ADVICE.find(([advice]) => message.search(advice) >= 0)?.[2];
}

/** Whether pointing at the sheet's columns could help. */
export function isAboutColumns(message: string): boolean {
  return /--column|\[input\.columns\]|no header was found/.test(message);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
