// Shows the top of a sheet, for the user to say what each column holds.
import type { Table, TableField } from "../../dist/index.js";
import type { Mapping } from "../job.js";
import { counted } from "../wording.js";
import { button, element, option } from "./elements.js";
import { showMain } from "./output.js";

/** The most characters that the C code gives of a cell. A heading so long may have been cut. */
const MOST_CELL_CHARACTERS = 200;

function lettersOf(table: Table): string[] {
  const letters = new Set(table.rows.flatMap((row) => Object.keys(row.cells)));
  return [...letters].sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
}

function labelOf(field: TableField): string {
  return field.required ? `${field.usual_heading} (needed)` : field.usual_heading;
}

class SheetForm {
  readonly #pickers = new Map<string, HTMLSelectElement>();
  readonly #rows = new Map<number, HTMLTableRowElement>();
  readonly #headerRow = element("select", { id: "app-header-row" });
  readonly #lacking = element("p", { id: "app-lacking", role: "status" });

  constructor(
    private readonly table: Table,
    earlier: Mapping | undefined,
  ) {
    const placed = earlier?.sheet === table.sheet ? earlier.fields : table.fields;
    for (const letters of lettersOf(table)) {
      const picker = this.#newPicker(letters);
      picker.value = placed.find((each) => each.column === letters)?.field ?? "";
      this.#pickers.set(letters, picker);
    }
    const numbers = table.rows.map((row) => option(String(row.number), `row ${row.number}`));
    this.#headerRow.append(...numbers, option("", "no row"));
    this.#headerRow.value = String(table.header_row);
    this.#headerRow.onchange = () => this.refresh();
  }

  /** A field has one column, so choosing it here takes it from any other. */
  #newPicker(letters: string): HTMLSelectElement {
    const fields = this.table.fields.map((each) => option(each.field, labelOf(each)));
    const picker = element("select", { id: `app-column-${letters}` }, option("", "Not used"));
    picker.append(...fields);
    picker.onchange = () => {
      for (const other of this.#pickers.values()) {
        if (other !== picker && other.value === picker.value) other.value = "";
      }
      this.refresh();
    };
    return picker;
  }

  #columnOf(field: TableField): string | undefined {
    return [...this.#pickers].find(([, picker]) => picker.value === field.field)?.[0];
  }

  #stillNeeded(): TableField[] {
    return this.table.fields.filter((each) => each.required && !this.#columnOf(each));
  }

  refresh(): void {
    const names = this.#stillNeeded().map((each) => each.usual_heading);
    this.#lacking.textContent = names.length ? `Still needed: ${names.join(", ")}.` : "";
    for (const picker of this.#pickers.values()) {
      picker.classList.toggle("app-used", picker.value !== "");
    }
    for (const [number, row] of this.#rows) {
      row.classList.toggle("app-headings", String(number) === this.#headerRow.value);
    }
  }

  /** A column's heading, or undefined unless that tells it from every other column. */
  #headingOf(column: string): string | undefined {
    const cells = this.table.rows[this.#headerRow.selectedIndex]?.cells ?? {};
    const heading = cells[column];
    const alike = Object.values(cells).filter(
      (each) => each.toLowerCase() === heading?.toLowerCase(),
    );
    return alike.length === 1 && heading && [...heading].length < MOST_CELL_CHARACTERS
      ? heading
      : undefined;
  }

  #mapping(): Mapping {
    const mapping: Mapping = { sheet: this.table.sheet, fields: [], dropped: [] };
    for (const each of this.table.fields) {
      const { field, required } = each;
      const column = this.#columnOf(each);
      if (column)
        mapping.fields.push({ field, required, column, heading: this.#headingOf(column) });
      else if (each.column) mapping.dropped.push(field);
    }
    return mapping;
  }

  #columnHead(letters: string, picker: HTMLSelectElement): HTMLElement {
    const label = element("label", { htmlFor: picker.id }, `Column ${letters}`);
    return element("th", { scope: "col" }, label, ...(this.table.fields.length ? [picker] : []));
  }

  grid(): HTMLElement {
    const heads = [...this.#pickers].map(([letters, picker]) => this.#columnHead(letters, picker));
    for (const { number, cells } of this.table.rows) {
      const own = [...this.#pickers.keys()].map((each) => element("td", {}, cells[each] ?? ""));
      this.#rows.set(
        number,
        element("tr", {}, element("th", { scope: "row" }, `${number}`), ...own),
      );
    }
    const head = element("tr", {}, element("th", { scope: "col" }, "Row"), ...heads);
    const body = element("tbody", {}, ...this.#rows.values());
    const region = { className: "app-grid", role: "region", ariaLabel: "The sheet", tabIndex: 0 };
    return element("div", region, element("table", {}, element("thead", {}, head), body));
  }

  controls(use: (mapping: Mapping) => void): HTMLElement {
    const confirm = () => {
      if (this.#stillNeeded().length) this.#pickers.values().next().value?.focus();
      else use(this.#mapping());
    };
    const confirming = button("Check with these columns", confirm, "app-primary");
    confirming.id = "app-use-columns";
    const label = element("label", {}, "The headings are in ", this.#headerRow);
    return element("div", { className: "app-row" }, label, confirming, this.#lacking);
  }
}

/** Without `fields`, no pack is chosen yet, and the sheet is only shown. */
export function showSheet(
  table: Table,
  problem: string,
  earlier: Mapping | undefined,
  use: (mapping: Mapping) => void,
): void {
  const form = new SheetForm(table, earlier);
  const hasFields = table.fields.length > 0;
  const hasGuess = !earlier && table.fields.some((each) => each.guessed);
  const sentences = [
    problem.replace(/^./, (first) => first.toUpperCase()),
    hasFields && "Above each column that matters, choose what it holds.",
    hasGuess && "Some are filled in by a guess, so look at each.",
  ].filter((each) => typeof each === "string" && each !== "");
  const shown = `${table.rows.length} of ${counted(table.row_count, "row")}`;
  showMain(
    "app-sheet",
    hasFields ? "Point at the columns" : "What is this sheet?",
    element("p", {}, sentences.join(" ")),
    ...(hasFields ? [form.controls(use)] : []),
    form.grid(),
    element(
      "p",
      {},
      table.sheet ? `This shows ${shown} of the sheet "${table.sheet}".` : `This shows ${shown}.`,
    ),
  );
  form.refresh();
}
