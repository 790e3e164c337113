// Confirming how a file is read, before it joins the project.
import { counted } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { ActionButton, Alert, Card, Empty, Select } from "../parts/widgets.js";

const TITLES = { id: "Number", cpc: "CPC codes", ipc: "IPC codes", labels: "Your categories" };
const titled = (field) => TITLES[field] ?? `${field[0].toUpperCase()}${field.slice(1)}`;

export function Columns({ file, more, routes, onDone }) {
  const [chosen, setChosen] = useState({});
  const send = async (route, signal) =>
    routes.call(route, { form: { columns: JSON.stringify(chosen), file: await file.copy }, signal });
  const { data: preview, error, busy } = useLoad((signal) => send("exports/preview", signal), [], [chosen]);
  const tables = preview?.tables ?? [];
  const header = [...new Set(tables.flatMap((table) => table.header))].filter(Boolean);

  function choice(field) {
    const found = [...new Set(tables.flatMap(({ columns }) => columns[field] ?? []))];
    const value = chosen[field] ?? found.join(" + ");
    const options = [["", "(none)"], ...new Set([...(found.length > 1 ? [found.join(" + ")] : []), ...header])];
    return html`
      <label>${titled(field)}
        <${Select} name=${field} class=${value ? "" : "unset"} value=${value} options=${options}
          onPick=${(column) => setChosen({ ...chosen, [field]: column })} />
      </label>`;
  }

  return html`
    <${Card} title=${`Are these the columns of ${file.name}?`}
      note=${`Change any that is missed or mistaken.${more ? ` ${counted(more, "more file")} to come.` : ""}`}>
      ${preview ? html`<div class="columns">${preview.fields.map(choice)}</div>` : !error && html`
        <${Empty} busy>Reading…<//>`}
      <${Alert} error=${error ?? (preview?.problem && { message: preview.problem })} />
      <div class="row end">
        <button onClick=${() => onDone(null)}>Leave it out</button>
        <${ActionButton} class="primary" disabled=${busy || Boolean(error ?? preview.problem)}
          work=${async () => onDone(await send("exports"))}>Add to the project<//>
      </div>
      ${tables.map((table) => html`<${Sample} ...${table} named=${tables.length > 1} />`)}
    <//>`;
}

/** The first rows, with the columns that are read in front. */
function Sample({ name, header, columns, rows, named }) {
  const fields = header.map((column) => Object.keys(columns).filter((field) => columns[field].includes(column)));
  const order = [...header.keys()].sort((a, b) => !fields[a].length - !fields[b].length);
  return html`
    ${named && html`<h3>${name}</h3>`}
    <div class="scroll sample" tabindex="0"><table>
      <thead><tr>${order.map((at) => html`<th scope="col">${fields[at].map((field) => html`
        <span class="chip">${titled(field)}</span>`)}<div>${header[at]}</div></th>`)}</tr></thead>
      <tbody>${rows.map((row) => html`
        <tr>${order.map((at) => html`<td class=${!fields[at].length && "quiet"}>${row[at]}</td>`)}</tr>`)}</tbody>
    </table></div>`;
}
