// The table in which labels are checked and corrected, for a project and for a dropped export alike.
// A `source` has `list(query, signal)`, `details(row, signal)`, `label(rows, labels)` and `labelAll(filters, labels)`.
// Rows, queries and filters have the shapes of a project's routes. The last two give `{patents, undo}` once saved.
import { count, counted, listed } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html, useRef, useState } from "../lib/view.js";
import { ActionButton, Alert, Empty } from "../parts/widgets.js";
import { BulkBar } from "./bulk.js";
import { Details } from "./details.js";
import { Filters } from "./filters.js";
import { Row } from "./row.js";

const PAGE = 50;

/** `onQuery` is given the changes to `query`. `version` changes when the source's rows do. */
export function ReviewTable({ source, categories, multiLabel, kinds, query, onQuery, version }) {
  const [saved, setSaved] = useState({});
  // A label that is taken off is kept here, so that ticking its row again brings it back.
  const remembered = useRef(new Map()).current;
  const [round, setRound] = useState(0);

  async function save(work, wording) {
    try {
      const { patents, undo } = await work();
      setSaved({ message: `${wording(patents)}.`, undo });
      return true;
    } catch (error) {
      setSaved({ error: { message: `Not saved. ${error.message}` } });
    }
  }

  async function undo() {
    await saved.undo();
    setSaved({ message: "Undone." });
    setRound((times) => times + 1);
  }

  return html`
    <section class="card review">
      <${Filters} query=${query} categories=${categories} kinds=${kinds}
        onQuery=${(changes) => onQuery({ ...changes, offset: null })} />
      <${Rows} key=${JSON.stringify([query, round])} onRefresh=${() => setRound((times) => times + 1)}
        ...${{ source, categories, multiLabel, query, onQuery, version, save, remembered }} />
      ${(saved.message || saved.error) && html`<div class="toast">
        <${Alert} error=${saved.error} />
        <span role="status">${saved.message}</span>
        ${saved.undo && html`<${ActionButton} class="plain" work=${undo}>Undo<//>`}
        <button class="plain" aria-label="Dismiss" onClick=${() => setSaved({})}>×</button>
      </div>`}
    </section>`;
}

/** One page. Once the user has touched it, its rows stay where they are, whatever the model learns meanwhile. */
function Rows({ source, categories, multiLabel, query, onQuery, onRefresh, version, save, remembered }) {
  const { order = "least_sure", reverse, offset: given, ...filters } = query;
  const offset = Number(given) || 0;
  const [heldAt, hold] = useState(null);
  const [edits, setEdits] = useState(new Map());
  const [selected, setSelected] = useState(new Set());
  const [opened, open] = useState(null);
  const saving = useRef(Promise.resolve());
  const list = (signal) => source.list({ ...filters, order, reverse, offset, limit: PAGE }, signal);
  const { data, error } = useLoad(list, [], [heldAt ?? version]);
  if (!data) return error ? html`<${Alert} error=${error} />` : html`<${Empty} busy>Searching…<//>`;

  const rows = data.patents.map((row) => ({ ...row, ...edits.get(row.id) }));
  const touch = () => hold(heldAt ?? version);
  const wording = (labels) => (patents) => (labels
    ? `${source.verb} ${counted(patents, "patent")} as ${listed(labels)}`
    : `Took the label off ${counted(patents, "patent")}`);

  // Saves take turns, so that they reach the service in the order in which they were made.
  const label = (some, labels) => (saving.current = saving.current.then(async () => {
    const done = await save(() => source.label(some, labels), () => wording(labels)(some.length));
    const edit = (row) => done && {
      labels: labels ?? row.guess ?? [], decided_by: labels ? "user" : row.guess && "model", doubtful: false,
    };
    setEdits((old) => new Map([...old, ...some.map((row) => [row.id, edit(row) || old.get(row.id)])]));
    return done;
  }));

  function check(row, checked) {
    if (!checked) remembered.set(row.id, row.labels);
    return label([row], checked ? remembered.get(row.id) ?? row.labels : null);
  }

  async function labelSelected(labels, everyMatch) {
    if (everyMatch) return (await save(() => source.labelAll(filters, labels), wording(labels))) && onRefresh();
    if (await label(rows.filter(({ id }) => selected.has(id)), labels)) setSelected(new Set());
  }

  function turn(event, pages) {
    event.target.closest(".review").scrollIntoView();
    onQuery({ offset: Math.max(offset + pages * PAGE, 0) || null });
  }

  const toggle =
    (id) => setSelected((old) => new Set(old.has(id) ? [...old].filter((other) => other !== id) : [...old, id]));
  const all = rows.length > 0 && selected.size === rows.length;
  return html`
    <${Alert} error=${error} />
    ${selected.size > 0 && html`
      <${BulkBar} size=${selected.size} total=${all ? data.total : 0} onLabel=${labelSelected}
        ...${{ categories, multiLabel }} />`}
    <table class="patents" onFocusIn=${touch} onChange=${touch} onClick=${touch}>
      <thead><tr>
        <th scope="col"><input type="checkbox" aria-label="Select this page" checked=${all}
          onChange=${() => setSelected(new Set(all ? [] : rows.map(({ id }) => id)))} /></th>
        ${["Patent", "Category", "Confidence", "Checked"].map((name) => html`<th scope="col">${name}</th>`)}
      </tr></thead>
      <tbody>${rows.map((row) => html`
        <${Row} key=${row.id} selected=${selected.has(row.id)} onSelect=${() => toggle(row.id)}
          onOpen=${() => open(row)}
          onLabel=${(labels) => label([row], labels)} onCheck=${(checked) => check(row, checked)}
            ...${{ row, categories, multiLabel }} />`)}
      </tbody>
    </table>
    <div class="row">
      <span class="quiet grow shown" role="status">${rows.length
        ? `${count(offset + 1)} to ${count(offset + rows.length)} of ${count(data.total)}`
        : "No patent matches. Widen the filters."}</span>
      ${heldAt !== null && heldAt !== version && html`<button onClick=${onRefresh}>Refresh the list</button>`}
      <button disabled=${!offset} onClick=${(event) => turn(event, -1)}>Previous</button>
      <button disabled=${offset + PAGE >= data.total} onClick=${(event) => turn(event, 1)}>Next</button>
    </div>
    ${opened && html`<${Details} source=${source} row=${opened} onClose=${() => open(null)} />`}`;
}
