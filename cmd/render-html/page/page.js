// Sorting and filtering.  The page is complete without them.
"use strict";

/** @type {(root: ParentNode, selector: string) => Element[]} */
const all = (root, selector) => [...root.querySelectorAll(selector)];
const collator = new Intl.Collator("en", {numeric: true});

// A long table keeps its first rows in one body and the rest in a second,
// which a check box unfolds.  Rows that a filter rejects leave the document.
class Table {
  /** @param {HTMLTableElement} element */
  constructor(element) {
    this.element = element;
    [this.first, this.rest] = element.tBodies;
    this.fold = this.rest ? this.first.rows.length : Infinity;
    this.rows = all(element, ":scope > tbody > tr");
    this.accepts = () => true;
    for (const header of element.tHead.rows[0].cells) {
      const button = document.createElement("button");
      button.append(...header.childNodes);
      button.addEventListener("click", () => this.sort(header));
      header.append(button);
    }
  }

  /** @param {HTMLTableCellElement} header */
  sort(header) {
    const numeric = header.classList.contains("n");
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    const compare = numeric ? (a, b) => a - b : collator.compare;
    const keyed = this.rows.map((row) => {
      const text = row.cells[header.cellIndex]?.textContent.trim() ?? "";
      const key = numeric ? parseFloat(text) : text;
      return {row, key, missing: text === "" || Number.isNaN(key)};
    });
    keyed.sort((a, b) => a.missing - b.missing || (a.missing ? 0 : sign * compare(a.key, b.key)));
    this.rows = keyed.map(({row}) => row);
    for (const other of header.parentElement.cells) other.removeAttribute("aria-sort");
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    this.draw();
  }

  /** @type {(accepts: (row: HTMLTableRowElement) => boolean) => number} */
  filter(accepts) {
    this.accepts = accepts;
    return this.draw();
  }

  /** @returns {number} how many rows the filter accepts */
  draw() {
    const shown = this.rows.filter(this.accepts);
    this.first.replaceChildren();
    this.rest?.replaceChildren();
    shown.forEach((row, i) => (i < this.fold ? this.first : this.rest).append(row));
    const unfold = this.element.closest(".table").querySelector(".unfold");
    if (unfold) {
      unfold.hidden = shown.length <= this.fold;
      unfold.querySelector("span").textContent = shown.length.toLocaleString("en");
    }
    return shown.length;
  }
}

const tables = new Map(all(document, "table.sort").map((element) => [element, new Table(element)]));

// Shows a form, and calls apply(), which returns a status line, on each change.
/** @type {(form: HTMLFormElement, apply: () => string) => void} */
function connect(form, apply) {
  const update = () => (form.querySelector("output").textContent = apply());
  form.hidden = false;
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", update);
  form.addEventListener("keydown", (event) => {
    if (event.key === "Escape") clear(form);
  });
}

/** @param {HTMLFormElement} form */
function clear(form) {
  for (const field of all(form, "input, select")) field.value = "";
  form.dispatchEvent(new Event("input"));
}

/** @type {(field: HTMLInputElement|HTMLSelectElement) => string} */
const query = (field) => field.value.trim().toLowerCase();

for (const form of all(document, "form.search")) {
  const table = tables.get(form.parentElement.querySelector("table"));
  connect(form, () => {
    const words = query(form.elements.words).split(/\s+/);
    const count = table.filter((row) => {
      const text = [...row.cells].map((cell) => cell.textContent.toLowerCase()).join("\n");
      return words.every((word) => text.includes(word));
    });
    return `${count} of ${table.rows.length} rows`;
  });
}

// What the filter of a sweep knows of a card, a row or a mark in a plot.  One
// that stands for a card is judged as that card is.
const facts = new Map();
/** @type {(element: Element) => {opcode: string, class: string, verdict?: string}} */
function factsOf(element) {
  if (!facts.has(element)) {
    const link = element.matches("a") ? element : element.querySelector("a.card");
    const card = link && document.getElementById(link.getAttribute("href").slice(1));
    const text = (selector) =>
        all(element, selector).map((e) => e.firstChild?.textContent.toLowerCase());
    facts.set(element, card ? factsOf(card) : {
      opcode: text("li").join("\n"),
      class: text(".class").join("\n"),
      verdict: element.querySelector(".verdict")?.textContent,
    });
  }
  return facts.get(element);
}

for (const form of all(document, "form.filter")) {
  const sweep = form.closest(".sweep");
  const cards = all(sweep, "article");
  const others = all(sweep, "details.group, a.card:is(svg *)");
  const own = all(sweep, "table.sort").map((element) => tables.get(element));
  connect(form, () => {
    const [opcode, name, verdict] = ["opcode", "class", "verdict"].map(
        (field) => form.elements[field] ? query(form.elements[field]) : "");
    const accepts = (element) => {
      const its = factsOf(element);
      return its.opcode.includes(opcode) && its.class.includes(name) &&
          (!verdict || its.verdict === verdict);
    };
    for (const element of [...cards, ...others])
      element.toggleAttribute("hidden", !accepts(element));
    for (const table of own) table.filter(accepts);
    for (const snippet of all(sweep, "li"))
      snippet.classList.toggle(
          "hit", opcode !== "" && snippet.textContent.toLowerCase().includes(opcode));
    sweep.classList.toggle("seeking", opcode !== "");
    for (const more of all(sweep, ".more")) more.open = more.querySelector(".hit") !== null;
    if (!cards.length) return "";
    return `${cards.filter((card) => !card.hidden).length} of ${cards.length} ${form.dataset.unit}`;
  });
}

// A link must lead somewhere, even to what a filter has hidden.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link) return;
  const target = document.getElementById(link.getAttribute("href").slice(1));
  if (!target || target.hidden) all(document, "form").forEach(clear);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input[type=search]")) return;
  const fields = all(document, "input[type=search]");
  const field = fields.find((f) => f.getBoundingClientRect().bottom > 0) ?? fields.at(-1);
  if (!field) return;
  event.preventDefault();
  field.focus();
});
