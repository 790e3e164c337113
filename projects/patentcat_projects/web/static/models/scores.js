// A model's cross-validated scores.
import { count, counted, percent } from "../lib/format.js";
import { html } from "../lib/view.js";
import { Card, Empty, Figure, Meter, Table } from "../parts/widgets.js";
import { describeLearner } from "./learners.js";

const bar = (share) => html`<td>${share == null ? "–" : html`<${Meter} share=${share} />`}</td>`;

const ByClass = ({ title, name, note, scores }) => html`
  <${Card} title=${title} note=${note}>
    <${Table} header=${[name, "Patents", "Precision", "Recall", "F1"]}
      rows=${Object.entries(scores).sort((a, b) =>
        b[1].support - a[1].support).map(([name, { support, precision, recall, f1 }]) =>
        [name, html`<td>${count(support)}</td>`, bar(precision), bar(recall), bar(f1)])} />
  <//>`;

export function Scores({ model: { name, version, multi_label, classes, scores, data, recipe, problems } }) {
  const measure = multi_label ? "Micro-F1" : "Accuracy";
  const learner = (name) => html`${name}<p class="quiet">${describeLearner(name, recipe)}</p>`;
  return html`
    <section id="scores" class="stack">
      <header>
        <h2 class="verdict">${name}@${version}</h2>
        <p class="quiet">
          Recipe ${recipe.name}. ${scores.method && `The scores are cross-validated: ${scores.method}.`}
          ${" "}${scores.basis}</p>
      </header>
      ${problems.map((problem) => html`<p class="warning">${problem}</p>`)}
      ${!scores.classes ? html`
        <${Empty}><b>No scores yet</b>
          This model sorts by its categories’ names and descriptions. Label some patents to learn how well.
        <//>` : html`
        <dl class="figures">
          <${Figure} title=${measure} value=${percent(multi_label ? scores.micro_f1 : scores.accuracy)}
            note="each patent counts alike" />
          <${Figure} title="Macro-F1" value=${percent(scores.macro_f1)} note="each class counts alike" />
          <${Figure} title="Calibration error" value=${scores.calibration_error.toFixed(3)} note="0 is best" />
          <${Figure} title="Trained on" value=${count(data.patents)}
            note=${`patents in ${counted(classes.length, "class", "classes")}`} />
        </dl>
        ${scores.summary && html`<${Card} title="In short"><p>${[scores.summary].flat().join(" ")}</p><//>`}
        <${ByClass} title="Precision and recall" name="Class" scores=${scores.classes}
          note=${"Precision: of the patents put in a class, the share that belong there. " +
            "Recall: of those that belong, the share found."} />
        ${scores.parents && html`<${ByClass} title="Parents" name="Parent" scores=${scores.parents}
          note="A patent counts as right in any of the parent’s classes." />`}
        <${Card} title="Learners"
          note="Each is scored on the patents that it answers. It abstains where its fields are missing.">
          <${Table} header=${["Learner", "Answers", measure]}
            rows=${Object.entries(scores.learners ?? {}).map(([name, { coverage, micro_f1 }]) =>
            [learner(name), html`<td>${percent(coverage, 0)}</td>`, bar(micro_f1)])} />
        <//>`}
    </section>`;
}
