// The classified patents: counts, filters and a table in which labels are corrected. Only one page of rows is drawn.
import { $, count, fill, h, meter } from "./dom.js";
import { NO_EVIDENCE, categoriesOf, patentRow } from "./row.js";

const PAGE = 50;
const text = new Intl.Collator(undefined, { numeric: true }).compare;
const ORDERS = {
  id: (a, b) => text(a.id ?? "", b.id ?? ""),
  title: (a, b) => text(a.title, b.title),
  category: (a, b) => text(categoriesOf(a)[0], categoriesOf(b)[0]),
  probability: (a, b) => (a.probability ?? -1) - (b.probability ?? -1),
  checked: (a, b) => Boolean(a.checked) - Boolean(b.checked),
};

export class Review {
  /** Each has `checked`, the user's labels or null, and `inFile`, what that was at first. */
  patents = [];
  /** The corrections as last downloaded. */
  saved = "{}";
  #filters = $("#filters");
  #classes = [];
  #sorted = [];
  #matching = [];
  #order;
  #page;
  #multiLabel;

  constructor() {
    this.#filters.addEventListener("input", () => this.#filter());
    this.#filters.addEventListener("submit", (event) => event.preventDefault());
    for (const cell of document.querySelectorAll("[data-sort]")) {
      cell.addEventListener("click", () => this.#sort(cell.dataset.sort, cell.ariaSort === "ascending" ? -1 : 1));
    }
    $("#previous").addEventListener("click", () => this.#turn(-1));
    $("#next").addEventListener("click", () => this.#turn(1));
    $("#new-class").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#addClass(new FormData(event.target).get("name").trim().replace(/\s+/g, " "));
      event.target.reset();
    });
  }

  /** `same` keeps the corrections and filters, for the same patents under another model. */
  load({ patents, classes, multi_label }, same) {
    patents.forEach((patent, at) => {
      patent.inFile = patent.checked;
      if (same && isCorrected(this.patents[at])) patent.checked = this.patents[at].checked;
    });
    if (!same) {
      this.saved = "{}";
      this.#order = ["probability", 1];
      this.#filters.reset();
    }
    this.patents = patents;
    this.#multiLabel = multi_label;
    this.#classes = [...new Set([...classes, ...patents.flatMap((patent) => patent.checked ?? [])])];
    $("#review").hidden = false;
    this.#count();
    this.#sort(...this.#order);
  }

  /** JSON, as `/upload/workbook` takes it. */
  corrections() {
    const changed = {};
    this.patents.forEach((patent, at) => isCorrected(patent) && (changed[at] = patent.checked));
    return JSON.stringify(changed);
  }

  get unsaved() {
    return this.corrections() !== this.saved;
  }

  #addClass(name) {
    if (!name || this.#classes.some((own) => own.toLowerCase() === name.toLowerCase())) return;
    this.#classes.push(name);
    this.#count();
    this.#draw();
  }

  #count() {
    const sizes = new Map(this.#classes.map((name) => [name, 0]));
    let checked = 0;
    for (const patent of this.patents) {
      checked += Boolean(patent.checked);
      for (const name of categoriesOf(patent)) sizes.set(name, (sizes.get(name) ?? 0) + 1);
    }
    const ranked = [...sizes].sort((a, b) => (a[0] === NO_EVIDENCE) - (b[0] === NO_EVIDENCE) || b[1] - a[1]);
    const largest = Math.max(1, ...sizes.values());
    const choice = this.#filters.elements.category;
    const names = new Set([...sizes.keys(), choice.value].filter(Boolean));
    const pick = (name) => {
      choice.value = choice.value === name ? "" : name;
      this.#filter();
    };
    fill(choice, h("option", { value: "" }, "All"),
      [...names].map((name) => h("option", { value: name, selected: name === choice.value }, name)));
    fill($("#counts"), ranked.map(([name, size]) =>
      h("button", { value: name, "aria-pressed": String(name === choice.value), onclick: () => pick(name) },
        h("span", {}, name), meter(size / largest, count(size)))));
    $("#progress").textContent = `${count(checked)} of ${count(this.patents.length)} checked.`;
  }

  #sort(key, direction) {
    this.#order = [key, direction];
    for (const cell of document.querySelectorAll("[data-sort]")) {
      cell.ariaSort = cell.dataset.sort !== key ? null : direction > 0 ? "ascending" : "descending";
    }
    this.#sorted = this.patents.toSorted((a, b) => direction * ORDERS[key](a, b));
    this.#filter();
  }

  #filter() {
    const { words, category, checked, least, most } = Object.fromEntries(new FormData(this.#filters));
    const wanted = words.toLowerCase().split(/\s+/).filter(Boolean);
    const [low, high] = [Number(least || 0) / 100 - 1e-9, Number(most || 100) / 100 + 1e-9];
    const has = (patent, word) =>
      (patent.searched ??= `${patent.id ?? ""} ${patent.title} ${patent.abstract}`.toLowerCase()).includes(word);
    this.#matching = this.#sorted.filter((patent) =>
      (patent.probability ?? 0) >= low && (patent.probability ?? 0) <= high &&
      (!checked || Boolean(patent.checked) === (checked === "yes")) &&
      (!category || categoriesOf(patent).includes(category)) &&
      wanted.every((word) => has(patent, word)));
    for (const button of $("#counts").children) button.ariaPressed = button.value === category;
    this.#page = 0;
    this.#draw();
  }

  #turn(step) {
    const first = (this.#page + step) * PAGE;
    if (first < 0 || first >= this.#matching.length) return;
    this.#page += step;
    this.#draw();
    $("#patents [aria-sort] button").focus({ preventScroll: true });
    this.#filters.scrollIntoView();
  }

  /** A corrected row stays where it is until the filters or the order change, so the user keeps their place. */
  #draw() {
    const [first, total] = [this.#page * PAGE, this.#matching.length];
    const page = this.#matching.slice(first, first + PAGE);
    const view = { classes: this.#classes, multiLabel: this.#multiLabel, changed: () => this.#count() };
    fill($("#patents tbody"), page.map((patent) => patentRow(patent, view)));
    $("#shown").textContent = total
      ? `${count(first + 1)} to ${count(first + page.length)} of ${count(total)}`
      : "No patent matches. Widen the filters.";
    $("#previous").ariaDisabled = first === 0;
    $("#next").ariaDisabled = first + PAGE >= total;
  }
}

const isCorrected = ({ checked, inFile }) => checked !== inFile && JSON.stringify(checked) !== JSON.stringify(inFile);
