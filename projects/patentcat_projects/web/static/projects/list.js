// The list of projects: starting, renaming, downloading, restoring and deleting them.
import { go } from "../lib/address.js";
import { json } from "../lib/api.js";
import { count, counted, dotted, moment } from "../lib/format.js";
import { submitting, useAction, useLoad, usePolling } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { DropZone, FORMATS, FileInput, useDrop } from "../parts/drop.js";
import { ActionButton, Alert, Card, FormDialog } from "../parts/widgets.js";
import { dropped, freshName, routesOf } from "./routes.js";

const POLL_SECONDS = 10;
export const ARCHIVE = ".patentcat.zip";

export function ProjectList() {
  const listing = useLoad((signal) => json("projects", { signal }), []);
  usePolling(listing, POLL_SECONDS);
  const projects = listing.data?.projects ?? [];
  const [dialog, setDialog] = useState(null);
  const { error, busy, run } = useAction();

  const start = (name, files = []) => run(async () => {
    const project = await json("projects", { body: { name } });
    Object.assign(dropped, { project: project.name, files });
    go("exports", { project: project.name });
  });
  const restore = ([file]) => setDialog({ Form: Restore, file });
  const onFiles = (files) =>
    (/\.patentcat\b.*\.zip$/.test(files[0].name) ? restore(files) : start(freshName(files[0].name, projects), files));
  const close = () => (setDialog(null), listing.reload());

  return html`
    <${Card} title="Start a project"
      note=${"Bring an export and your categories. Label a few patents, and the model sorts the rest. " +
        "Every label is kept."}>
      <${DropZone} multiple onFiles=${onFiles} over=${useDrop(onFiles)} busy=${busy}
        title="Drop an export here, or choose files" note=${FORMATS} />
      <form class="fields" onSubmit=${submitting(({ name }) => start(name))}>
        <label class="double">Or start with a name <input name="name" required maxlength="100"
          autocomplete="off" /></label>
        <button>New project</button>
        <label class="button">Restore a project… <${FileInput} onFiles=${restore} /></label>
      </form>
      <${Alert} error=${error ?? listing.error} />
    <//>
    ${projects.length > 0 && html`<${Card} title="Projects">
      <ul class="items">${projects.map(({ name, patents, labelled, changed, bytes, problem }) => html`
      <li key=${name}>
        <div class="grow">
          <a href=${routesOf(name).link("project")}>${name}</a>
          <p class="quiet">${problem ?? dotted(
            counted(patents, "patent"), `${count(labelled)} labelled`, `${(bytes / 1e6).toFixed(1)} MB`,
            moment(changed))}</p>
        </div>
        <div class="row">
          <button onClick=${() => setDialog({ Form: Rename, name })}>Rename</button>
          <${ActionButton} work=${() => routesOf(name).download("archive", ARCHIVE)}>Download<//>
          <button onClick=${() => setDialog({ Form: Delete, name, labelled })}>Delete</button>
        </div>
      </li>`)}
    </ul><//>`}
    ${dialog && html`<${dialog.Form} ...${dialog} onClose=${close} />`}`;
}

const Rename = ({ name, onClose }) => html`
  <${FormDialog} title="Rename the project" action="Rename" onClose=${onClose}
    work=${(body) => routesOf(name).call("", { method: "PATCH", body })}>
    <label>Name <input name="name" required maxlength="100" defaultValue=${name} /></label>
  <//>`;

const Delete = ({ name, labelled, onClose }) => html`
  <${FormDialog} title=${`Delete “${name}”?`} action="Delete for good" danger onClose=${onClose}
    work=${() => routesOf(name).call("", { method: "DELETE" })}
    note=${`Its exports and its ${counted(labelled, "label")} cannot be brought back, except from a download. ` +
      "Published models stay."} />`;

const Restore = ({ file, onClose }) => html`
  <${FormDialog} title="Restore a project" note=${file.name} action="Restore" onClose=${onClose}
    work=${({ name }) => json("projects/restore", { form: { ...(name.trim() && { name }), file } })}>
    <label>Name <input name="name" maxlength="100" placeholder="The one that it had" /></label>
  <//>`;
