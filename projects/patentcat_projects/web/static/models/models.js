// The views of a served model, and the choice of model that they share.
import { amend } from "../lib/address.js";
import { json } from "../lib/api.js";
import { useLoad, usePolling } from "../lib/hooks.js";
import { html, useLayoutEffect, useRef } from "../lib/view.js";
import { Alert, Select } from "../parts/widgets.js";
import { Export } from "./export.js";
import { OnePatent } from "./patent.js";
import { Scores } from "./scores.js";

export const MODEL_VIEWS = { patent: "One patent", export: "An export", scores: "Scores" };
const POLL_SECONDS = 5;
const reference = ({ name, version, versions }) => `${name}@${version ?? versions.at(-1)}`;

/** `picked` always names a version, so that a newly trained one cannot change what is on the screen. */
export function useModels(named, active) {
  const listing = useLoad((signal) => active && json("models", { signal }), [], [active]);
  usePolling(listing, active && POLL_SECONDS);
  const [all, last] = [listing.data?.models ?? [], useRef("")];
  const wanted = named ?? last.current;
  const model = all.find((model) => (wanted ? model.name === wanted : model.default)) ?? (wanted ? null : all[0]);
  const picked = (last.current = model ? reference(model) : wanted);
  useLayoutEffect(() =>
    void (active && picked && picked !== named && amend({ model: picked })), [active, picked, named]);
  return { active, all, picked, error: listing.error, none: listing.data?.models?.length === 0 };
}

export function ModelPicker({ models: { all, picked } }) {
  const [name, version] = picked.split("@");
  const versions = all.find((model) => model.name === name)?.versions.map(String).toReversed() ?? [];
  const withPick = (options, pick) => (pick && !options.includes(pick) ? [...options, pick] : options);
  return html`
    <div class="picker">
      <label>Model <${Select} name="model" value=${name} options=${withPick(all.map((model) => model.name), name)}
        onPick=${(model) => amend({ model })} /></label>
      <label>Version <${Select} name="version" value=${version} options=${withPick(versions, version)}
        onPick=${(number) => amend({ model: `${name}@${number}` })} /></label>
    </div>`;
}

/** The views are hidden, not removed, so that a pasted patent or a dropped export outlasts a look at another. */
export function ModelViews({ view, models: { active, picked, error, none }, projectsOn }) {
  const details = useLoad((signal) => picked && json(`models/${encodeURIComponent(picked)}`, { signal }), [picked]);
  const shared = { picked, model: details.data || null };
  const missing =
    `There is no model yet. ${projectsOn ? "Publish one from a project." : "Make one with “patentcat train”."}`;
  return html`
    <div class="stack" hidden=${!active}>
      <${Alert} error=${none ? { message: missing } : details.error ?? error} />
      <div id="patent" hidden=${view !== "patent"}><${OnePatent} ...${shared} /></div>
      <div id="export" hidden=${view !== "export"}><${Export} ...${shared} active=${active}
        projectsOn=${projectsOn} /></div>
      ${view === "scores" && shared.model && html`<${Scores} model=${shared.model} />`}
    </div>`;
}
