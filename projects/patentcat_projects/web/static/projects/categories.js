// A project's categories, with the size of each in the current sort.
import { childOf, count, dotted, items, parentOf } from "../lib/format.js";
import { submitting, useAction } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { Alert, Card, Meter, Select } from "../parts/widgets.js";
import { Edit, Merge, Remove, Split, parseCategories, saveCategories } from "./category-forms.js";

const EXAMPLE =
  ["Wind: turbines, their blades and towers", "Solar > Cells", "Solar > Mounting: frames and trackers", "Other"];

export function Categories({ project, routes, reload }) {
  const [dialog, setDialog] = useState(null);
  const { error, busy, run } = useAction();
  const { categories, find, multi_label } = project;
  const change = (work) => run(() => work().finally(reload));
  const save = (changes) => saveCategories(routes, project, changes);
  const add = submitting(({ names }, form) =>
    change(() => save({ categories: [...categories, ...parseCategories(names)] }).then(() => form.reset())));
  const adding = html`
    <form class="stack" onSubmit=${add}>
      <label>${categories.length ? "More categories, one a line" : "Categories, one a line"}
        <textarea name="names" required rows=${categories.length ? 2 : 7}
          placeholder=${EXAMPLE.slice(0, categories.length ? 1 : 4).join("\n")} />
      </label>
      <div class="row"><button class=${!categories.length && "primary"} aria-busy=${busy}>
        ${categories.length ? "Add" : "Sort the patents"}</button></div>
    </form>`;

  if (!categories.length) {
    return html`
      <${Alert} error=${error} />
      <div class="pair">
        <${Card} title="Name your categories"
          note=${"A name is enough. A description after a colon helps the first sort, " +
            "and “Parent > Child” makes a sub-category."}>${adding}<//>
        <${FindMore} ...${{ routes, change, save }} />
      </div>`;
  }

  const largest = Math.max(1, ...categories.map(({ labelled, predicted }) => labelled + predicted));
  const goals = [["", "Sort into all categories"], ...categories.map(({ name }) => [name, `Find more of ${name}`])];
  const open = (Form, category) => () => setDialog({ Form, category, project });
  return html`
    <${Card} title=${find ? `Finding more of “${find}”` : "Categories"}
      note=${project.training.state === "waiting" ? project.training.message
        : "The bars show the current sort: your labels, and the model’s for the rest."}>
      <ul class="items categories">${categories.map((category) => html`
        <li key=${category.name}>
          <div class="grow">
            <a href=${routes.link("review", { category: category.name, order: "most_sure" })}>
              ${parentOf(category.name) && html`
                <span class="quiet">${`${parentOf(category.name)} > `}</span>`}${childOf(category.name)}
            </a>
            <p class="quiet">${dotted(category.description, [...category.keywords, ...category.codes].join(", "))}</p>
          </div>
          <div class="size">
            <${Meter} share=${(category.labelled + category.predicted) / largest}
              text=${count(category.labelled + category.predicted)} />
            <p class="quiet">${count(category.labelled)} labelled</p>
          </div>
          <div class="row">
            <button onClick=${open(Edit, category)}>Edit</button>
            <button onClick=${open(Merge, category)} disabled=${categories.length < 2}>Merge</button>
            <button onClick=${open(Split, category)}>Split</button>
            <button onClick=${open(Remove, category)}>Remove</button>
          </div>
        </li>`)}
      </ul>
      <div class="row">
        <label class="check grow">
          <input type="checkbox" checked=${multi_label}
            onChange=${({ target }) => change(() => save({ multi_label: target.checked }))} />
          A patent may have several categories
        </label>
        <${Select} class="goal" aria-label="Goal" value=${find ?? ""}
          onPick=${(name) => change(() => save({ find: name || null }))}
          options=${goals} />
        <a class="button primary" href=${routes.link("label")}>Next: label some patents</a>
      </div>
    <//>
    <${Alert} error=${error} />
    <div class="card">${adding}</div>
    ${dialog && html`<${dialog.Form} ...${dialog} routes=${routes} onClose=${() => (setDialog(null), reload())} />`}`;
}

function FindMore({ routes, change, save }) {
  const submit = submitting(({ name, description, numbers }) => change(async () => {
    // The labels go first: if a number is unknown, nothing is saved and the form stays.
    const labels = items(numbers, /[\n;]|,\s+|,(?=[A-Z])/).map((id) => ({ id, labels: [name] }));
    if (labels.length) await routes.label(labels);
    await save({ categories: [{ name, description }], find: name, revision: null });
  }));
  return html`
    <${Card} title="Or find more like these"
      note="For one kind of patent among many others. The likeliest are offered first, and you are told when to stop.">
      <form class="stack" onSubmit=${submit}>
        <label>What you look for <input name="name" required maxlength="200" defaultValue="Relevant" /></label>
        <label>In a sentence <input name="description" placeholder="Radar that measures rainfall" /></label>
        <label>Numbers of some that you know, one a line <textarea name="numbers" rows="2"
          spellcheck=${false} /></label>
        <div class="row"><button>Find more</button></div>
      </form>
    <//>`;
}
