// How good the sort is, whether to go on labelling, and what the model is doing.
import { counted, percent } from "../lib/format.js";
import { html } from "../lib/view.js";
import { ActionButton } from "../parts/widgets.js";
import { sign, signature } from "./routes.js";

const STATES =
  { running: "Learning…", waiting: "Not sorted yet", paused: "Learning is paused", failed: "Learning failed" };

export function TrainingState({ project: { training, up_to_date, patents, categories }, routes, reload }) {
  const state =
    !patents || !categories.length ? "waiting" : training.state === "idle" && !up_to_date ? "running" : training.state;
  const button = (method, title) => html`
    <${ActionButton} class="plain link" work=${() => routes.call("training", { method }).then(reload)}>${title}<//>`;
  return html`
    <span class="training" data-state=${state} title=${training.message}>${STATES[state] ?? "Up to date"}
      ${state === "running" && button("DELETE", "Pause")}
      ${(state === "paused" || state === "failed") && button("POST", state === "paused" ? "Resume" : "Try again")}
    </span>`;
}

const Estimate = ({ title, estimate: { value, low, high, method } }) => html`
  <div class="estimate">
    <p><b class="verdict">${percent(value, 0)}</b> ${title} <span
      class="quiet">(${percent(low, 0)} to ${percent(high, 0)})</span></p>
    <div class="meter"><span class="track">
      <i class="range" style=${`left:${percent(low)};width:${percent(high - low)}`} />
        <i class="point" style=${`left:${percent(value)}`} />
    </span></div>
    <details><summary>How this is estimated</summary><p class="quiet">${method}</p></details>
  </div>`;

export function Scores({ project: { scores, doubtful, find }, routes }) {
  const { accuracy, recall, weakest, stop, advice } = scores;
  return html`
    ${recall && html`<${Estimate} title="found" estimate=${recall} />`}
    ${accuracy && !recall && html`<${Estimate} title="right" estimate=${accuracy} />`}
    ${!accuracy && !recall && html`<p><b>${find ? `Finding more of “${find}”` : "No scores yet."}</b></p>`}
    ${advice && html`<p class=${stop ? "done" : "quiet"}>${advice}</p>`}
    ${weakest && html`<p class="quiet">Weakest category: <a href=${routes.link("review", { category: weakest })}>
      ${weakest}</a></p>`}
    ${doubtful > 0 && html`<a class="quiet"
      href=${routes.link("review", { only: "doubtful" })}>Check ${counted(doubtful, "doubtful label")} again</a>`}`;
}

export const Progress = (props) => html`
  <section class="card progress" aria-label="Progress">
    <${Scores} ...${props} />
    <details>
      <summary>Labelling with colleagues?</summary>
      <label>Your name, so that each of you is offered other patents
        <input maxlength="100" defaultValue=${signature()} onChange=${(event) => sign(event.target.value)} />
      </label>
    </details>
  </section>`;
