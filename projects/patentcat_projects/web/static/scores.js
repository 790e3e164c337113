// A model's cross-validated scores.
import { $, card, count, fill, h, meter, percent, table } from "./dom.js";

export function showScores({ name, version, multi_label, scores, data, recipe, problems }) {
  const figure = (title, value, note) =>
    h("div", { class: "card" }, h("dt", {}, title), h("dd", { class: "value" }, value), h("dd", { class: "quiet" }, note));
  const bar = (share) => h("td", {}, meter(share));
  const measure = multi_label ? "Micro-F1" : "Accuracy";
  const classes = Object.entries(scores.classes).sort((a, b) => b[1].support - a[1].support);
  fill($("#view-scores"),
    h("header", {},
      h("h2", { class: "verdict" }, `${name}@${version}`),
      h("p", { class: "quiet" }, `Recipe ${recipe.name}. The scores are cross-validated: ${scores.method}.`)),
    problems.map((problem) => h("p", { class: "warning" }, problem)),
    h("dl", { class: "figures" },
      figure(measure, percent(multi_label ? scores.micro_f1 : scores.accuracy), "each patent counts alike"),
      figure("Macro-F1", percent(scores.macro_f1), "each class counts alike"),
      figure("Calibration error", scores.calibration_error.toFixed(3), "0 is best"),
      figure("Trained on", count(data.patents), `patents in ${count(classes.length)} classes`)),
    card("Precision and recall",
      "Precision: of the patents put in a class, the share that belong there. Recall: of those that belong, the share found.",
      table(["Class", "Patents", "Precision", "Recall", "F1"], classes.map(([title, own]) =>
        [title, h("td", {}, count(own.support)), bar(own.precision), bar(own.recall), bar(own.f1)]))),
    card("Learners", "Each is scored on the patents that it answers. It abstains where its fields are missing.",
      table(["Learner", "Answers", measure], Object.entries(scores.learners ?? {}).map(([title, own]) =>
        [title, h("td", {}, percent(own.coverage, 0)), bar(own.micro_f1)]))));
}
