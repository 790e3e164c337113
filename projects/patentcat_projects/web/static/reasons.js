// Why a patent got its class: its text with the telling words marked, and its codes as a tree.
import { card, h } from "./dom.js";

const SHOWN_CHARACTERS = 20000;
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}\p{Script=Thai}]/u;
const LETTER = "[\\p{Script=Latin}\\p{Script=Greek}\\p{Script=Cyrillic}\\p{N}]";

/** A word in all the forms that a model takes to be the same: any case, singular or plural. */
function pattern(word) {
  const plain = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  if (UNSPACED.test(word)) return plain;
  const stem = word.length > 3 ? plain.replace(/(?<=...)(ies|y|(?<![sui])s)$/, "") : plain;
  return `(?<!${LETTER})${stem.replaceAll("ss", "(?:ss|ß)")}(?:ies|y|s)?(?!${LETTER})`;
}

const mark = (text, weight, most) =>
  h("mark", { style: `--weight:${(weight / most).toFixed(2)}`, title: `Adds ${weight.toFixed(2)} to the log-odds` }, text);

export function markedText({ title, abstract, claims, description }, { label, words }) {
  if (!words.length) return null;
  const any = new RegExp(words.map(({ word }) => `(${pattern(word)})`).join("|"), "giu");
  const marked = (whole) => {
    const text = whole.trim().slice(0, SHOWN_CHARACTERS).normalize("NFKC");
    const parts = [];
    let done = 0;
    for (const match of text.matchAll(any)) {
      const { weight } = words[match.slice(1).findIndex(Boolean)];
      parts.push(text.slice(done, match.index), mark(match[0], weight, words[0].weight));
      done = match.index + match[0].length;
    }
    return [...parts, text.slice(done)];
  };
  return card("Telling words", `The darker a word, the more it speaks for ${label}.`,
    h("div", { class: "marked", tabindex: 0 },
      h("p", {}, h("b", {}, marked(title))), [abstract, claims, description].map((text) => h("p", {}, marked(text)))));
}

export function codeTree(nodes, explanation) {
  const weights = new Map(explanation?.codes.map(({ code, weight }) => [code, weight]));
  const most = Math.max(...weights.values());
  const branches = new Map([[null, h("ul", { class: "tree" })]]);
  for (const { symbol, parent, title, given } of nodes) {
    const name = weights.has(symbol) ? mark(symbol, weights.get(symbol), most) : symbol;
    branches.set(symbol, h("ul"));
    branches.get(parent).append(
      h("li", {}, h("div", { title }, h("code", { class: given && "given" }, name), title), branches.get(symbol)));
  }
  const nearest = explanation?.prototypes.filter(({ id }) => id).map(({ id, labels }) => `${id} (${labels.join(", ")})`);
  const note = `The patent’s own codes are bold.${weights.size ? ` Marked ones speak for ${explanation.label}.` : ""}`;
  return card("Code tree", note, h("div", { class: "scroll", tabindex: 0 }, branches.get(null)),
    nearest?.length && h("p", { class: "quiet" }, `Training patents with trees like it: ${nearest.join("; ")}.`));
}
