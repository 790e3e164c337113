// One patent's row, with the controls that correct its labels.
import { fill, h, meter, percent } from "./dom.js";

export const NO_EVIDENCE = "(no evidence)";
const NO_CATEGORY = "none of these";
const MANY_CLASSES = 30;

const labelsOf = (patent) => patent.checked ?? patent.labels;

/** What a patent is counted and filtered under. */
export function categoriesOf(patent) {
  const labels = labelsOf(patent);
  return labels?.length ? labels : [labels ? NO_CATEGORY : NO_EVIDENCE];
}

export function patentRow(patent, { classes, multiLabel, changed }) {
  const name = patent.id ?? patent.title;
  const [chips, said] = [h("div"), h("div", { class: "quiet" })];
  const blank = h("option", { value: "" });
  const choice = h("select", { "aria-label": `Category of ${name}` });
  const offer = (names) => fill(choice, blank, names.map((own) => h("option", { value: own }, own)));
  const tick = h("input", { type: "checkbox", "aria-label": `Checked ${name}` });
  const title = patent.title || patent.abstract.slice(0, 100) || "(no text)";
  const more = [patent.abstract, patent.note].map((line) => line && h("p", { class: "quiet" }, line));
  const row = h("tr", {},
    h("td", {}, h("code", {}, patent.id)),
    h("td", {}, more.some(Boolean) ? h("details", {}, h("summary", {}, title), more) : title),
    h("td", {}, chips, choice, said),
    h("td", {}, patent.probability === null ? "–" : meter(patent.probability, percent(patent.probability, 0))),
    h("td", {}, tick));

  let listed = classes.length <= MANY_CLASSES;

  function show() {
    const labels = labelsOf(patent) ?? [];
    if (choice.length <= classes.length) offer(listed ? classes : labels);
    const asChips = multiLabel || labels.length > 1;
    const remove = (label) => {
      correct(labels.filter((own) => own !== label));
      choice.focus();
    };
    fill(chips, asChips && labels.map((label) =>
      [h("button", { class: "chip", "aria-label": `Remove ${label}`, onclick: () => remove(label) }, `${label} ×`), " "]));
    blank.textContent = !labels.length ? categoriesOf(patent)[0] : multiLabel ? "Add a class…" : asChips ? "Choose one…" : "";
    blank.hidden = blank.disabled = !asChips && labels.length > 0;
    choice.value = blank.hidden ? labels[0] : "";
    tick.checked = row.classList.toggle("checked", patent.checked !== null);
    tick.disabled = !labelsOf(patent) && !multiLabel;
    const differs = patent.labels && String(labels.toSorted()) !== String(patent.labels.toSorted());
    said.textContent = differs ? `Model: ${patent.labels.join(", ") || NO_CATEGORY}` : "";
  }

  function correct(labels) {
    patent.checked = labels;
    show();
    changed();
  }

  choice.addEventListener("change", () =>
    correct([...new Set([...(multiLabel ? labelsOf(patent) ?? [] : []), choice.value])]));
  // An arrow key picks at once in a closed list, which would add every class on the way down.
  choice.addEventListener("keydown", (event) => {
    if (!multiLabel || !choice.showPicker || !/^(Arrow|\S$)/.test(event.key) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    choice.showPicker();
  });
  tick.addEventListener("change", () => correct(tick.checked ? patent.labels ?? [] : null));
  // Hundreds of classes in every row would slow the filters, so a long list is filled when it is reached.
  for (const type of ["focus", "pointerdown"]) {
    choice.addEventListener(type, () => {
      if (listed) return;
      listed = true;
      show();
    });
  }
  show();
  return row;
}
