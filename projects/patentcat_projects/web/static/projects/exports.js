// A project's exports, and what each brought.
import { count, counted, dotted, moment } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { DropZone, FORMATS } from "../parts/drop.js";
import { Card, FormDialog } from "../parts/widgets.js";
import { Columns } from "./columns.js";

export function Exports({ project, routes, reload, drop, waiting, setWaiting }) {
  const [added, setAdded] = useState([]);
  const [removing, setRemoving] = useState(null);
  const [first] = waiting;

  function done(result) {
    setWaiting((old) => old.filter((file) => file !== first));
    if (result) setAdded((old) => [...old, result]);
    reload();
  }

  const remove = () => routes.call(`exports/${removing.number}`, { method: "DELETE" }).then(reload);
  const [next, title] =
    project.categories.length ? ["label", "Next: label some patents"] : ["categories", "Next: name the categories"];
  return html`
    ${first ? html`
      <${Columns} key=${first.turn} file=${first} more=${waiting.length - 1} routes=${routes} onDone=${done} />` : html`
      <div class="card">
        <${DropZone} ...${drop} small=${project.patents > 0}
          title=${project.patents ? "Drop a further export, or your edited workbook"
            : "Drop one or more exports here, or choose files"}
          note=${`${FORMATS} Labels in them are kept.`} />
      </div>`}
    ${added.map(({ file, new_patents, labels, number, notes }) => html`
      <div class="done" role="status">
        ${file}: ${counted(new_patents, "new patent")}${
          labels > 0 && `, and ${counted(labels, "label")} added or changed`}.
        ${number === null && notes.map((note) => html`<p class="quiet">${note}</p>`)}
      </div>`)}
    ${project.exports.length > 0 && html`
      <${Card} title="Exports">
        <ul class="items">${project.exports.map((one, place) => html`
          <li key=${one.number}>
            <div class="grow">
              <b>${one.file}</b>
              <p class="quiet">${dotted(
                counted(one.patents, "patent"), counted(one.new_families, "new family", "new families"),
                counted(one.labels, "label"), moment(one.added))}</p>
              ${place > 0 && html`<${News} number=${one.number} ...${{ project, routes }} />`}
              <details class="quiet"><summary>How it was read</summary>${one.notes.map((note) => html`
                <p>${note}</p>`)}</details>
            </div>
            <button onClick=${() => setRemoving(one)}>Remove</button>
          </li>`)}
        </ul>
        <div class="row end"><a class="button primary" href=${routes.link(next)}>${title}</a></div>
      <//>`}
    ${removing && html`<${FormDialog} title=${`Remove ${removing.file}?`} action="Remove" danger work=${remove}
      onClose=${() => setRemoving(null)}
      note="The patents that only this export has will leave the project." />`}`;
}

/** What a further export brought, by category. */
function News({ number, project, routes }) {
  const { data: news } =
    useLoad((signal) => routes.call(`exports/${number}/news`, { signal }), [number], [project.sorted_revision]);
  const chip = (title, size, query) => size > 0 && html`
    <a class="chip" href=${routes.link("review", { export: number, families: true, ...query })}>
      ${title} <b>${count(size)}</b></a>`;
  return news && html`
    <div class="row">
      ${chip("New families", news.families)}
      ${Object.entries(news.by_category).map(([category, size]) => chip(category, size, { category }))}
      ${chip("off topic", news.off_topic, { only: "off_topic" })}
    </div>
    ${news.warning && html`<p class="warning">${news.warning}</p>`}`;
}
