// A project's landscape. The service draws it, with all text escaped; here its parts are made to lead somewhere.
import { useAction, useLoad } from "../lib/hooks.js";
import { html, useLayoutEffect, useRef, useState } from "../lib/view.js";
import { ActionButton, Alert, Empty, FormDialog } from "../parts/widgets.js";
import { Details } from "../review/details.js";

export function Landscape({ project, routes, reload }) {
  const view = useLoad((signal) => routes.text("landscape/view", { signal }), [], [project.sorted_revision]);
  const [opened, open] = useState(null);
  const [merging, setMerging] = useState(null);
  const [made, setMade] = useState(null);
  const { error, run } = useAction();
  const drawing = useRef(null);
  useLayoutEffect(() => void (view.data && addControls(drawing.current)), [view.data]);

  function act({ target }) {
    const data = (name) => target.closest(`[data-${name}]`)?.dataset;
    if (target.closest("a") || view.busy) return;
    if (target.matches("[data-theme] button")) {
      const { theme, name } = data("theme");
      run(async () => {
        await routes.call("landscape/themes", { body: { theme: Number(theme), name } });
        setMade(name);
        reload();
        view.reload();
        scrollTo({ top: 0 });
      });
    } else if (target.matches("[data-spelling] button")) setMerging({ ...data("spelling") });
    else if (data("id")?.id) open({ id: data("id").id });
    else if (data("filter")) {
      location.hash = routes.link("review", { ...JSON.parse(data("filter").filter), families: true });
    }
  }

  const merge = ({ spelling, name }) =>
    routes.call("applicants", { method: "PUT", body: { names: { [spelling.trim()]: name.trim() || null } } })
      .then(view.reload);
  const names = merging ? [...drawing.current.querySelectorAll("[data-filter]")].map((cell) =>
    JSON.parse(cell.dataset.filter).applicant) : [];
  return html`
    <div class="row">
      <span class="quiet grow hint">Any bar, cell or dot leads to its patents.</span>
      <button disabled=${!view.data} onClick=${() => setMerging({})}>Merge applicants</button>
      <${LandscapeDownloads} routes=${routes} />
    </div>
    <${Alert} error=${error ?? view.error} />
    ${made && html`<p class="done" role="status">“${made}” is now a category. <a
      href=${routes.link("categories")}>Rename or describe it</a></p>`}
    ${!view.data && !view.error && html`<${Empty} busy>Drawing the landscape…<//>`}
    <div ref=${drawing} class="clickable" aria-busy=${view.busy} onClick=${act}
      onKeyDown=${(event) => event.key === "Enter" && event.target.matches("[data-filter]") && act(event)}
      dangerouslySetInnerHTML=${{ __html: view.data ?? "" }} />
    ${opened && html`<${Details} source=${{ details: ({ id }, signal) => routes.patent(id, signal) }} row=${opened}
      onClose=${() => open(null)} />`}
    ${merging && html`
      <${FormDialog} title="Count an applicant under another name" action="Save" work=${merge}
        onClose=${() => setMerging(null)}
        note="To keep a spelling apart, give it a name that no other has. With no name, your correction is taken back.">
        <label>Spelling <input name="spelling" required list="applicants" defaultValue=${merging.spelling} /></label>
        <label>Count it under <input name="name" list="applicants" defaultValue=${merging.applicant} /></label>
        <datalist id="applicants">${[...new Set(names)].map((name) => name && html`
          <option value=${name} />`)}</datalist>
      <//>`}`;
}

export const LandscapeDownloads = ({ routes }) => html`
  <${ActionButton} work=${() => routes.download("landscape.html", " landscape.html")}>Landscape as a web page<//>
  <${ActionButton} work=${() => routes.download("landscape.xlsx", " landscape.xlsx")}>Landscape as a workbook<//>`;

function addControls(drawing) {
  const button =
    (textContent, className) => Object.assign(document.createElement("button"), { textContent, className });
  for (const theme of drawing.querySelectorAll("[data-theme]")) theme.append(button("Make it a category", ""));
  for (const spelling of drawing.querySelectorAll("[data-spelling]")) {
    spelling.append(" ", button("Change", "plain link"));
  }
  for (const part of drawing.querySelectorAll("[data-filter]:not(svg *)")) part.tabIndex = 0;
}
