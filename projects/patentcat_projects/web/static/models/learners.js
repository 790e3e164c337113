// The learners of a model: what each one is, and what each made of a patent.
import { percent } from "../lib/format.js";
import { html } from "../lib/view.js";
import { Card, Table } from "../parts/widgets.js";
import { likeliest } from "./verdict.js";

const HEADS = {
  ridge: "gives each a weight",
  logistic: "gives each a weight",
  centroid: "compares them with each class’s average patent",
  neighbours: "takes a vote of the most similar training patents",
  svm: "draws a boundary between the classes",
};
const prose = new Intl.ListFormat("en-GB");

function reads({ kind, fields = [], words, characters }) {
  if (kind === "codes") return "codes";
  if (kind === "trees") return `distances between ${fields.join(" and ").toUpperCase()} trees`;
  if (kind !== "text") return "the meaning of the text";
  return fields.includes("claims") ? "the full text" : characters && !(words?.[1] > 1) ? "parts of words" : "words";
}

/** In plain words, from the recipe's facts, since learners may have any name. */
export function describeLearner(name, recipe) {
  const { kind, views, head, learners } = recipe?.learners?.[name] ?? {};
  if (learners) return "A group of learners.";
  if (!views) return "";
  const read = prose.format(new Set(Object.keys(views).map((view) => reads(recipe.views?.[view] ?? {}))));
  if (kind === "titles") return `Compares ${read} with the official titles of the classes.`;
  if (!head) return `Compares ${read} with the categories’ names and descriptions.`;
  const focus = head.focus ? ", favouring those that tell the classes apart" : "";
  return `Reads ${read}, and ${HEADS[head.kind] ?? "weighs them in a neural network"}${focus}.`;
}

export function Opinions({ result, recipe }) {
  const [classes, learners] = [likeliest(result), Object.entries(result.learners ?? {})];
  const cell = (share) => share === undefined
    ? html`<td class="quiet" title="Abstained">–</td>`
    : html`<td class="heat" style=${`--heat:${share.toFixed(3)}`}>${percent(share, 0)}</td>`;
  const views = learners.map(([, { probabilities }]) => new Map(Object.entries(probabilities ?? {})));
  return html`
    <${Card} title="Each learner’s view"
      note="The ensemble weighs these opinions. A dash means that the learner had nothing to read.">
      <div class="opinions"><${Table} header=${["Class", "ensemble", ...learners.map(([name]) => name)]}
        rows=${classes.map(([name, share]) => [name, cell(share), views.map((view) => cell(view.get(name)))])} /></div>
      <dl class="glossary">${learners.map(([name]) => html`
        <dt>${name}</dt><dd>${describeLearner(name, recipe)}</dd>`)}</dl>
    <//>`;
}
