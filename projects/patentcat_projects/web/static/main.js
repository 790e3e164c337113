// The page: its top bar, and the view that the address names.
import { link, useAddress } from "./lib/address.js";
import { json } from "./lib/api.js";
import { useLoad } from "./lib/hooks.js";
import { KeyGate } from "./lib/key.js";
import { html, render, useEffect } from "./lib/view.js";
import { MODEL_VIEWS, ModelPicker, ModelViews, useModels } from "./models/models.js";
import { Alert } from "./parts/widgets.js";
import { ProjectList } from "./projects/list.js";
import { Project } from "./projects/project.js";

const hasProjects = (signal) => json("projects", { signal }).then(() => true, (error) => error.status !== 404);

function Page() {
  const { view: named, query } = useAddress();
  const projectsOn = useLoad(hasProjects, []).data;
  const first = projectsOn === undefined ? "" : projectsOn ? "projects" : "patent";
  const view = Object.hasOwn(MODEL_VIEWS, named) ? named : first;
  const models = useModels(query.model, Object.hasOwn(MODEL_VIEWS, view));
  const project = view === "projects" && query.project;
  useEffect(() => void (document.title = project ? `${project} · patentcat` : "patentcat"), [project]);

  const tab = (name, title, query) => html`
    <a href=${link(name, query)} aria-current=${view === name && "page"}>${title}</a>`;
  return html`
    <header class="top"><div class="bar">
      <h1><img src="static/icon.svg" alt="" width="26" height="26" />patentcat</h1>
      <nav aria-label="Views">
        ${projectsOn && tab("projects", "Projects")}
        ${Object.entries(MODEL_VIEWS).map(([name, title]) => tab(name, title, { model: models.picked }))}
        <a href="docs" target="_blank" rel="opener">API</a>
      </nav>
      ${models.active && html`<${ModelPicker} models=${models} />`}
    </div></header>
    <${KeyGate}><main class="stack">
      ${projectsOn === false && query.project && html`
        <${Alert} error=${{ message: "This service has projects off." }} />`}
      <${ModelViews} view=${view} models=${models} projectsOn=${projectsOn} />
      ${project ? html`<${Project} key=${project} name=${project} view=${named} query=${query} />`
        : view === "projects" && html`<${ProjectList} />`}
    </main><//>`;
}

render(html`<${Page} />`, document.querySelector("#page"));
