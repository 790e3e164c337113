// The answer for one patent: its classes with their probabilities, and the words that speak for them.
import { count, sentence } from "../lib/format.js";
import { html, useLayoutEffect, useRef } from "../lib/view.js";
import { Marked, ReasonsChoice } from "../parts/patent.js";
import { Card, Meter } from "../parts/widgets.js";

const MOST_CLASSES = 12;
const ranked = (shares) => Object.entries(shares ?? {}).sort((a, b) => b[1] - a[1]);

export const likeliest = ({ probabilities, labels }) =>
  ranked(probabilities).filter(([name], place) => place < MOST_CLASSES || labels.includes(name));

const Bars = ({ shares, isChosen }) => html`
  <dl class="shares">${shares.map(([name, share]) => html`
    <dt class=${isChosen(name) && "chosen"}>${name}</dt><dd class=${isChosen(name) && "chosen"}>
      <${Meter} share=${share} /></dd>`)}
  </dl>`;

export function Verdict({ result }) {
  const { model, label, labels, parents, sure_of, off_topic, warnings } = result;
  const [shown, classes, card] = [likeliest(result), ranked(result.probabilities).length, useRef(null)];
  useLayoutEffect(() => void card.current.scrollIntoView({ block: "nearest" }), []);
  const notes = [
    classes > shown.length && `These are the likeliest of ${count(classes)} classes.`,
    ...warnings.map(sentence),
    label === null && !off_topic && "Add more text or codes, or pick a model for this field and language.",
  ];
  const verdict =
    labels.join(", ") || (off_topic ? "Off topic" : label === null ? "No evidence" : "None of these classes");
  return html`
    <section class="card" ref=${card}>
      <div>
        <p class="quiet">${model.name}@${model.version} says</p>
        <h2 class="verdict" role="status">${verdict}</h2>
        ${off_topic && labels.length > 0 && html`<span class="tag">off topic</span>`}
        ${sure_of && html`<span class="tag">surely ${sure_of}, of an unsure kind</span>`}
      </div>
      ${shown.length > 0 && html`<${Bars} shares=${shown} isChosen=${(name) => labels.includes(name)} />`}
      ${ranked(parents).length > 0 && html`
        <h3>Parents</h3>
        <${Bars} shares=${ranked(parents).slice(0, MOST_CLASSES)}
          isChosen=${(name) => labels.some((child) => child.startsWith(`${name} >`))} />`}
      ${notes.some(Boolean) && html`<div>${notes.map((note) => note && html`<p class="quiet">${note}</p>`)}</div>`}
    </section>`;
}

export const TellingWords = ({ patent, all, shown, onPick }) => all.some(({ words }) => words.length) && html`
  <${Card} title="Telling words" note=${`The stronger its colour, the more a word speaks for ${shown.label}.`}>
    <${ReasonsChoice} all=${all} shown=${shown} onPick=${onPick} />
    <div class="marked" tabindex="0">${["title", "abstract", "claims", "description"].map((field) => html`
      <p class=${`in-${field}`}><${Marked} patent=${patent} field=${field} words=${shown.words} /></p>`)}
    </div>
  <//>`;
