// A project: its steps, and the state that they all show.
import { go, link } from "../lib/address.js";
import { count, counted } from "../lib/format.js";
import { useLoad, usePolling } from "../lib/hooks.js";
import { html, useLayoutEffect, useMemo, useState } from "../lib/view.js";
import { snapshot, useDrop } from "../parts/drop.js";
import { Alert, Empty } from "../parts/widgets.js";
import { Categories } from "./categories.js";
import { Exports } from "./exports.js";
import { Label } from "./label.js";
import { Landscape } from "./landscape.js";
import { TrainingState } from "./progress.js";
import { Results } from "./results.js";
import { Review } from "./review.js";
import { dropped, routesOf } from "./routes.js";

const STEPS = {
  exports: ["Exports", Exports], categories: ["Categories", Categories], label: ["Label", Label],
  review: ["Review", Review], landscape: ["Landscape", Landscape], results: ["Results", Results],
};
const [TRAINING_SECONDS, IDLE_SECONDS] = [0.5, 3];

/** The first step that is not done. */
const nextStep = ({ patents, categories }) => (!patents ? "exports" : !categories.length ? "categories" : "label");

/** The earlier step without which this one has nothing to show. */
function missingFor(step, { patents, categories }) {
  if (step === "exports" || step === "categories") return null;
  return !patents ? "exports" : step === "label" && !categories.length && "categories";
}

export function Project({ name, view, query }) {
  const routes = useMemo(() => routesOf(name), []);
  const state = useLoad((signal) => routes.call("", { signal }), []);
  const { data: project, error, reload } = state;
  usePolling(state, project?.training.state === "running" ? TRAINING_SECONDS : IDLE_SECONDS);
  const step = Object.hasOwn(STEPS, view) ? view : project && nextStep(project);
  useLayoutEffect(() => void (step && step !== view && location.replace(routes.link(step))), [step, view]);

  // Files wait here until their columns are confirmed, so that they can be dropped on any step.
  const [waiting, setWaiting] = useState([]);
  function onFiles(files) {
    setWaiting((old) => [...old, ...files.map((file) =>
      ({ name: file.name, turn: Math.random(), copy: snapshot(file) }))]);
    go("exports", { project: name });
  }
  useLayoutEffect(() =>
    void (dropped.project === name && onFiles(dropped.files.splice(0), (dropped.project = null))), []);
  const drop = { onFiles, over: useDrop(onFiles), multiple: true };

  if (!project || error?.status === 404) {
    return error ? html`<${Alert} error=${error} /><a href=${link("projects")}>All projects</a>` : html`
      <${Empty} busy>Opening…<//>`;
  }
  const Step = STEPS[step][1];
  const needs = missingFor(step, project);
  return html`
    <header class="project">
      <div class="row">
        <h2 class="grow">${project.name}</h2>
        <span class="quiet">${counted(project.patents, "patent")} · <span class="labelled">
          ${count(project.labelled)} labelled</span></span>
        <${TrainingState} ...${{ project, routes, reload }} />
      </div>
      <nav aria-label="Steps">${Object.entries(STEPS).map(([key, [title]], place) => html`
        <a href=${routes.link(key)} aria-current=${key === step && "step"}>
          <i aria-hidden="true">${place + 1}</i>${title}</a>`)}
      </nav>
    </header>
    <${Alert} error=${error ?? (project.training.state === "failed" && project.training)} />
    ${needs ? html`<${Empty}><a class="button primary" href=${routes.link(needs)}>
      ${needs === "exports" ? "Add an export first" : "Name the categories first"}</a><//>`
      : html`<${Step} ...${{ project, routes, reload, query, drop, waiting, setWaiting }} />`}`;
}
