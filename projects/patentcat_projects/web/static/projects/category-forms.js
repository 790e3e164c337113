// Editing, merging, splitting and removing a category. Each form works on the project as it was when it opened.
import { childOf, counted, items, parentOf, same } from "../lib/format.js";
import { html } from "../lib/view.js";
import { FormDialog, Select } from "../parts/widgets.js";

/** One a line, with any description after a colon or, as pasted from a spreadsheet, a tab. */
export const parseCategories = (text) => items(text, "\n").map((line) => {
  const [name, description = ""] = line.split(/(?::\s|\t)(.*)/);
  return { name, description: description.trim() };
});

/** It is refused if somebody else has changed them since `project` was loaded. */
export function saveCategories(routes, project, changes) {
  const body =
    { categories: project.categories, find: project.find, revision: project.categories_revision, ...changes };
  body.categories = body.categories.map(({ name, description, keywords, codes }) =>
    ({ name, description, keywords, codes }));
  return routes.call("categories", { method: "PUT", body });
}

const merge = (routes, name, into) => routes.call("categories/merge", { body: { names: [name], into } });

export function Edit({ category, project, routes, onClose }) {
  async function work({ name, parent, description, keywords, codes }) {
    const full = [parent.trim(), name.trim()].filter(Boolean).join(" > ");
    if (project.categories.some((other) => other !== category && same(other.name, full))) {
      throw new Error(`There is already a category “${full}”. To join the two, use Merge.`);
    }
    const edited = { ...category, description, keywords: items(keywords), codes: items(codes) };
    await saveCategories(routes, project, { categories: project.categories.map((other) =>
      (other === category ? edited : other)) });
    if (full !== category.name) await merge(routes, category.name, full);
  }
  const parents = new Set(project.categories.map(({ name }) => parentOf(name)).filter(Boolean));
  return html`
    <${FormDialog} title="Edit the category" note="If you rename it, its labels follow." action="Save" work=${work}
      onClose=${onClose}>
      <label>Name <input name="name" required maxlength="200" defaultValue=${childOf(category.name)} /></label>
      <label>Parent <input name="parent" list="parents" defaultValue=${parentOf(category.name)}
        placeholder="None" /></label>
      <datalist id="parents">${[...parents].map((parent) => html`<option value=${parent} />`)}</datalist>
      <label>Description <textarea name="description" rows="3" defaultValue=${category.description} /></label>
      <label>Keywords <input name="keywords" defaultValue=${category.keywords.join("; ")}
        placeholder="rotor; wind farm" /></label>
      <label>CPC or IPC codes <input name="codes" defaultValue=${category.codes.join("; ")}
        placeholder="F03D; H02S 20/32" /></label>
    <//>`;
}

export const Merge = ({ category, project, routes, onClose }) => html`
  <${FormDialog} title=${`Merge “${category.name}”`}
    note=${`Its ${counted(category.labelled, "label")} will move to the other category.`}
    action="Merge" work=${({ into }) => merge(routes, category.name, into)} onClose=${onClose}>
    <label>Into <${Select} name="into"
      options=${project.categories.filter((other) => other !== category).map(({ name }) => name)} /></label>
  <//>`;

export const Split = ({ category, routes, onClose }) => html`
  <${FormDialog} title=${`Split “${category.name}”`} action="Split" onClose=${onClose}
    note="Each of its labels goes to the likeliest part, and is listed under “Doubtful labels” for you to check."
    work=${async ({ parts }) => {
      if (parseCategories(parts).length < 2) throw new Error("Name two or more parts, one a line.");
      await routes.call("categories/split", { body: { name: category.name, into: parseCategories(parts) } });
    }}>
    <label>Parts, one a line <textarea name="parts" required rows="4"
      placeholder=${`${category.name} > One kind: its description\n${category.name} > Another`} /></label>
  <//>`;

export const Remove = ({ category, project, routes, onClose }) => html`
  <${FormDialog} title=${`Remove “${category.name}”?`} action="Remove" danger onClose=${onClose}
    note="Only a category without labels can be removed."
    work=${() => saveCategories(routes, project, {
      categories: project.categories.filter((other) => other !== category),
      find: project.find === category.name ? null : project.find,
    })} />`;
