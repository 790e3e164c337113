// An export, classified by a served model. The service keeps nothing, so the file and its corrections live in this tab.
import { go, link } from "../lib/address.js";
import { download, json } from "../lib/api.js";
import { count, counted, same, stem } from "../lib/format.js";
import { submitting, useAction, useListener, useLoad } from "../lib/hooks.js";
import { html, useMemo, useReducer, useState } from "../lib/view.js";
import { DropZone, FORMATS, snapshot, useDrop } from "../parts/drop.js";
import { ActionButton, Alert, Card } from "../parts/widgets.js";
import { ReviewTable } from "../review/table.js";
import { Counts } from "./counts.js";
import { EXPORT_KINDS, ExportRows } from "./export-rows.js";

const FIELDS = ["id", "title", "abstract", "claims", "cpc", "ipc"];
const asJson = (corrections) => JSON.stringify(Object.fromEntries(corrections));
const isUnsaved = (work) => Boolean(work) && asJson(work.corrections) !== work.saved;

export function Export({ picked, active, projectsOn }) {
  /** The file, with all that the user has done to it. It outlasts a change of model. */
  const [work, setWork] = useState(null);
  const opening = useAction();

  function open(files) {
    go("export", { model: picked });
    const question = "Your corrections have not been downloaded. Open another file and lose them?";
    if (isUnsaved(work) && !confirm(question)) return;
    opening.run(async () => {
      const other = projectsOn ? "A project" : "The command line";
      if (files.length > 1) throw new Error(`Drop one file at a time. ${other} takes several.`);
      setWork({ file: await snapshot(files[0]), turn: (work?.turn ?? 0) + 1, corrections: new Map(), saved: "{}" });
    });
  }

  const drop = { onFiles: open, over: useDrop(active && open) };
  useListener("beforeunload", (event) => isUnsaved(work) && event.preventDefault());
  return html`
    <div class="stack">
      <${Alert} error=${opening.error} />
      ${work ? html`<${OpenExport} key=${work.turn} ...${{ work, picked, drop, projectsOn }} />` : html`
        <div class="card"><${DropZone} ...${drop} title="Drop an export here, or choose a file"
          note=${`${FORMATS} The service keeps nothing.`} /></div>`}
    </div>`;
}

function OpenExport({ work, picked, drop, projectsOn }) {
  const { file, corrections } = work;
  const [columns, setColumns] = useState({});
  const [query, setQuery] = useState({});
  const [added, setAdded] = useState([]);
  const [version, changed] = useReducer((times) => times + 1, 0);
  const { data: answer, error, busy } = useLoad(async (signal) => {
    const answer = await json("upload", { query: { model: picked }, form: { ...columns, file }, signal });
    // Corrections go by position, so they carry over only if the same patents were found.
    if (answer.patents.length !== (work.size ??= answer.patents.length)) {
      if (isUnsaved(work)) {
        throw new Error("Those columns give other patents. Change them back, and download your corrections first.");
      }
      corrections.clear();
      Object.assign(work, { size: answer.patents.length, saved: "{}" });
    }
    return answer;
  }, [picked, columns]);
  const source = useMemo(() => answer && new ExportRows(answer, corrections, changed), [answer]);
  const rows = useMemo(() => source?.rows() ?? [], [source, version]);
  const names = useMemo(() => [...new Set([...(answer?.classes ?? []), ...rows.flatMap((row) =>
    row.labels), ...added])], [rows, added]);
  const checked = rows.filter((row) => row.decided_by === "user").length;
  const onQuery = (changes) => setQuery((old) =>
    Object.fromEntries(Object.entries({ ...old, ...changes }).filter(([, value]) => value)));

  const save = (onlyChecked) => async () => {
    const form = { ...columns, corrections: asJson(corrections), only_checked: onlyChecked, file };
    const name = `${stem(file.name)}-${onlyChecked ? "checked" : "classified"}.xlsx`;
    await download(name, "upload/workbook", { query: { model: source.model }, form });
    work.saved = form.corrections;
  };

  function addClass({ name }, form) {
    const plain = name.trim().replace(/\s+/g, " ");
    if (plain && !names.some((other) => same(other, plain))) setAdded([...added, plain]);
    form.reset();
  }

  const status = answer ? `${counted(rows.length, "patent")}, classified by ${source.model}. ` : "";
  return html`
    <div class="card">
      <${DropZone} ...${drop} small busy=${busy} title=${file.name}
        note=${busy ? "Classifying…" : `${status}Drop another file to replace it.`} />
      <${Alert} error=${error} />
      <details open=${error?.columns?.length > 0}>
        <summary>Name the columns</summary>
        <form class="stack" onSubmit=${submitting(setColumns)}>
          <div class="quiet">${(answer?.notes ?? ["Name only a column that is missed or mistaken."]).map((note) => html`
            <p>${note}</p>`)}</div>
          <div class="fields">${FIELDS.map((field) => html`
            <label>${field} <input name=${`${field}_column`} /></label>`)}<button>Read again</button></div>
        </form>
      </details>
    </div>
    ${answer && html`
      <div class="pair">
        <${Counts} rows=${rows} names=${names} query=${query} onQuery=${onQuery} />
        <${Card} title="Check, then download"
          note="Correct a category in the table, or tick the row if the model is right.">
          <b role="status">${count(checked)} of ${count(rows.length)} checked.</b>
          <div class="row">
            <${ActionButton} class="primary" work=${save(false)}>Download all rows<//>
            <${ActionButton} disabled=${!checked} work=${save(true)}>Download checked rows<//>
          </div>
          <p class="quiet">
            Corrections last only as long as this tab. To carry on later, download all rows and drop that workbook here.
            ${projectsOn && html` <a href=${link("projects")}>A project</a> keeps them for you, and learns from them.`}
          </p>
          <form class="fields" onSubmit=${submitting(addClass)}>
            <label>A class that the model lacks <input name="name" required maxlength="200" pattern="[^;\\|]*"
              title="A name without ; or |" /></label>
            <button>Add class</button>
          </form>
        <//>
      </div>
      <${ReviewTable} categories=${names} multiLabel=${answer.multi_label} kinds=${EXPORT_KINDS}
        ...${{ source, query, onQuery, version }} />`}`;
}
