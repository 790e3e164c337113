// One patent: the form, the probabilities and each learner's view.
import { json } from "./api.js";
import { $, card, count, fill, h, meter, percent, runner, table } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { codeTree, markedText } from "./reasons.js";

const MOST_CLASSES = 12;
const form = $("#patent");
const run = runner($("#patent-error"));
let model, shown;

/** `chosen()` gives the model to use. */
export function start(chosen) {
  model = chosen;
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    classify(true);
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
  form.addEventListener("reset", () => run($("#result"), clear));
  fill($("#examples"), Object.entries(EXAMPLES).map(([name, fields]) =>
    h("button", { type: "button", class: "chip", onclick: () => useExample(fields) }, name)));
  clear();
}

export const modelChanged = () => shown && classify(false);

function useExample(fields) {
  form.reset();
  for (const [name, value] of Object.entries(fields)) form.elements[name].value = value;
  classify(true);
}

function clear() {
  shown = false;
  fill($("#details"));
  fill($("#result"), h("p", { class: "empty" }, "The patent’s class, and the reasons for it, will appear here."));
}

function classify(reveal) {
  const patent = Object.fromEntries(new FormData(form));
  run($("#result"), async (signal) => {
    try {
      if (!Object.values(patent).join("").trim()) throw new Error("Paste some text or a code first, or pick an example.");
      const post = (body) =>
        ({ method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal });
      const [result, tree] = await Promise.all([
        json("classify", { model: model(), explain: true }, post(patent)),
        json("code-tree", { model: model() }, post({ cpc: patent.cpc, ipc: patent.ipc })),
      ]);
      show(patent, result, tree.nodes);
      if (reveal) $("#result .card").scrollIntoView({ block: "nearest" });
    } catch (error) {
      if (!signal.aborted) clear();
      throw error;
    }
  });
}

function show(patent, result, nodes) {
  const ranked = Object.entries(result.probabilities ?? {}).sort((a, b) => b[1] - a[1]);
  const listed = ranked.filter(([name], place) => place < MOST_CLASSES || result.labels.includes(name));
  const style = (name) => ({ class: result.labels.includes(name) && "chosen" });
  const verdict = result.labels.join(", ") || (result.label === null ? "No evidence" : "None of these classes");
  const notes = [
    ranked.length > listed.length && `These are the likeliest of ${count(ranked.length)} classes.`,
    ...result.warnings.map((warning) => `${warning[0].toUpperCase()}${warning.slice(1)}.`),
    result.label === null && "Add more text or codes, or pick a model for this field and language.",
  ];
  fill($("#result"),
    h("section", { class: "card" },
      h("div", {},
        h("p", { class: "quiet" }, `${result.model.name}@${result.model.version} says`),
        h("h2", { class: "verdict", role: "status" }, verdict)),
      ranked.length && h("dl", { class: "bars" },
        listed.map(([name, share]) => [h("dt", style(name), name), h("dd", style(name), meter(share))])),
      notes.some(Boolean) && h("div", {}, notes.map((note) => note && h("p", { class: "quiet" }, note)))),
    result.explanation && markedText(patent, result.explanation));
  fill($("#details"),
    ranked.length && opinions(listed, result.learners), nodes.length && codeTree(nodes, result.explanation));
  shown = true;
}

function opinions(listed, learners) {
  const cell = (share) => share === undefined
    ? h("td", { class: "quiet", title: "Abstained" }, "–")
    : h("td", { class: "heat", style: `--heat:${share.toFixed(3)}` }, percent(share, 0));
  const views = Object.values(learners).map((learner) => new Map(Object.entries(learner.probabilities ?? {})));
  return card("Each learner’s view",
    "The ensemble weighs these opinions. A dash means that the learner had nothing to read, and abstained.",
    table(["Class", "ensemble", ...Object.keys(learners)],
      listed.map(([name, share]) => [name, cell(share), views.map((view) => cell(view.get(name)))])));
}
