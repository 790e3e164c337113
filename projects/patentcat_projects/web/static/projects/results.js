// What leaves a project: the sorted workbook, the landscape, the published model, and the project itself.
import { link } from "../lib/address.js";
import { submitting, useAction } from "../lib/hooks.js";
import { html } from "../lib/view.js";
import { DropZone } from "../parts/drop.js";
import { ActionButton, Alert, Card } from "../parts/widgets.js";
import { LandscapeDownloads } from "./landscape.js";
import { ARCHIVE } from "./list.js";
import { Scores } from "./progress.js";

export function Results({ project, routes, reload, drop }) {
  const { error, busy, run } = useAction();
  const publish = submitting(({ model }) =>
    run(() => routes.call("publish", { body: { model: model.trim() || null } }).then(reload)));
  const { published } = project;
  const model = published && `${published.name}@${published.version}`;
  return html`
    <div class="pair">
      <${Card} title="The sorted workbook" note="Your rows and columns, each with its category and who decided it.">
        ${!project.up_to_date && html`
          <p class="warning">The model has not yet learned from your latest changes.
            Your labels are in the workbook all the same.</p>`}
        <div class="row"><${ActionButton} class="primary"
          work=${() => routes.download("workbook", ".xlsx")}>Download the workbook<//></div>
        <${DropZone} ...${drop} small title="Corrected it in Excel? Drop it back here"
          note="The categories that you changed become labels." />
      <//>
      <${Card} title="How good the sort is"><${Scores} project=${project} routes=${routes} /><//>
      <${Card} title="Publish the model"
        note=${"It can then be picked by this name, here and over REST. " +
          "Further labels change nothing there until you publish again."}>
        <form class="fields" onSubmit=${publish}>
          <label class="double">Model’s name <input name="model" maxlength="100" defaultValue=${published?.name}
            placeholder="Made from the project’s" /></label>
          <button class="primary" aria-busy=${busy}>${busy ? "Training…" : "Publish"}</button>
        </form>
        <${Alert} error=${error} />
        ${published && html`
          <p class="done" role="status">Published as <b>${model}</b>. <a href=${link("patent", { model })}>Try it</a>
            ${" "}or see <a href=${link("scores", { model })}>its scores</a>.</p>
          <code class="quiet">POST /classify?model=${published.name}</code>`}
      <//>
      <${Card} title="Other downloads"
        note=${"The landscape counts families by category, year and applicant. " +
          "The project’s file holds everything, and can be restored here or elsewhere."}>
        <div class="row">
          <${LandscapeDownloads} routes=${routes} />
          <${ActionButton} work=${() => routes.download("archive", ARCHIVE)}>The whole project<//>
        </div>
      <//>
    </div>`;
}
