// A project's patents in the review table.
import { amend } from "../lib/address.js";
import { html } from "../lib/view.js";
import { ReviewTable } from "../review/table.js";
import { signature } from "./routes.js";

export function Review({ project, routes, reload, query: { project: _, ...query } }) {
  function saved({ change, patents }) {
    reload();
    return { patents, undo: patents > 0 && (() => routes.undo(change).then(reload)) };
  }

  const source = {
    verb: "Saved",
    list: (query, signal) => routes.call("patents", { query, signal }),
    details: ({ id }, signal) => routes.patent(id, signal),
    label: (rows, labels) => routes.label(rows.map(({ id }) => ({ id, labels }))).then(saved),
    labelAll: (filters, labels) =>
      routes.call("labels/bulk", { body: { filters, labels, by: signature() } }).then(saved),
  };
  return html`
    <${ReviewTable} key=${project.categories_revision} source=${source} query=${query} onQuery=${amend}
      version=${`${project.revision} ${project.sorted_revision}`}
      categories=${project.categories.map(({ name }) => name)} multiLabel=${project.multi_label} />`;
}
