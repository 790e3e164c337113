// A dropped export as a source for the review table. Its rows and corrections live only in this tab.
import { json } from "../lib/api.js";
import { classify } from "./patent.js";

const { compare } = new Intl.Collator("en", { numeric: true, sensitivity: "base" });
const alphabetical = (text) => (a, b) => !text(a) - !text(b) || compare(text(a), text(b));
const ORDERS = {
  number: alphabetical((row) => row.number ?? ""),
  title: alphabetical((row) => row.title),
  category: alphabetical((row) => row.labels.join(", ")),
  least_sure: (a, b) => (a.probability ?? -1) - (b.probability ?? -1),
  most_sure: (a, b) => (b.probability ?? -1) - (a.probability ?? -1),
};
const KINDS = { off_topic: (row) => row.off_topic, no_category: (row) => !row.labels.length };
export const EXPORT_KINDS = Object.keys(KINDS);
const squeezed = (text) => text.replace(/\s/g, "").toUpperCase();

export class ExportRows {
  verb = "Marked";
  #searched = [];

  /** `corrections` maps a patent's position to the user's labels, or to null. `changed` is called when it changes. */
  constructor({ model, patents }, corrections, changed) {
    Object.assign(this, { model: `${model.name}@${model.version}`, patents, corrections, changed });
  }

  rows() {
    return this.patents.map(({ id, title, abstract, labels: guess, checked, probability, note, off_topic }, at) => {
      const given = this.corrections.has(at) ? this.corrections.get(at) : checked;
      const decided_by = given ? "user" : guess && "model";
      const labels = given ?? guess ?? [];
      return { id: at, number: id, title, abstract, labels, decided_by, guess, probability, note, off_topic };
    });
  }

  async list({ order, reverse, offset, limit, ...filters }, signal) {
    const rows = await this.#matching(filters, signal);
    const turns = new Map([...this.corrections.keys()].map((at, turn) => [at, turn + 1]));
    const lastLabelled = (a, b) => (turns.get(b.id) ?? 0) - (turns.get(a.id) ?? 0);
    if (order !== "file") rows.sort(ORDERS[order] ?? lastLabelled);
    if (reverse) rows.reverse();
    return { total: rows.length, patents: rows.slice(offset, offset + limit) };
  }

  async details({ id: at }, signal) {
    const { id, title, abstract, claims, description, cpc, ipc } = this.patents[at];
    const patent = { id, title, abstract, claims, description, cpc, ipc };
    const { result, nodes } = await classify(patent, this.model, signal);
    return { ...patent, cpc: nodes.filter(({ given }) => given), ipc: [], explanation: result.explanation };
  }

  label(rows, labels) {
    const before = rows.map(({ id }) => [id, this.corrections.get(id)]);
    this.#set(rows.map(({ id }) => [id, labels]));
    return { patents: rows.length, undo: () => this.#set(before) };
  }

  async labelAll(filters, labels) {
    return this.label(await this.#matching(filters), labels);
  }

  #set(entries) {
    for (const [at, labels] of entries) {
      this.corrections.delete(at);
      if (labels !== undefined) this.corrections.set(at, labels);
    }
    this.changed();
  }

  async #matching({ q, category, decided_by, only, min_confidence: low, max_confidence: high }, signal) {
    const found = q?.trim() ? await this.#search(q, signal) : () => true;
    const inRange = ({ probability }) =>
      !(low || high) || (probability !== null && probability >= (low ?? 0) && probability <= (high ?? 1));
    return this.rows().filter((row) => inRange(row) &&
      (!category || row.labels.some((label) => label === category || label.startsWith(`${category} >`))) &&
      (!decided_by || row.decided_by === decided_by) && (!only || KINDS[only](row)) && found(row.id));
  }

  /** Tells whether the patent at a position has all the words and phrases, or the number, or the code. */
  async #search(q, signal) {
    const terms = [...q.toLowerCase().matchAll(/["“]([^"”]+)["”]?|[^\s"“”]+/g)].map(([word, phrase]) => phrase ?? word);
    const number =
      /\d{3}/.test(q) && q.length < 100 && (await json("publication-number", { query: { written: q }, signal }));
    const code = /^[A-HY]\d\d/.test(squeezed(q)) && squeezed(q);
    return (at) => {
      const { id, serial, title, abstract, claims, description, cpc, ipc } = this.patents[at];
      const text = (this.#searched[at] ??= [id, title, abstract, claims, description].join("\n").toLowerCase());
      return terms.every((term) => text.includes(term)) ||
        (number && serial === number.serial && (/^\d/.test(id) || id.toUpperCase().startsWith(number.country))) ||
        (code && [...cpc, ...ipc].some((symbol) => symbol.startsWith(code)));
    };
  }
}
