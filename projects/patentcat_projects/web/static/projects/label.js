// Labelling, one family at a time. The next patent is shown only once the label is on disk.
import { listed, percent, sentence } from "../lib/format.js";
import { useAction, useListener, useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { Patent, ReasonsChoice, reasonsOf } from "../parts/patent.js";
import { Alert, Empty } from "../parts/widgets.js";
import { Choices, shortcut } from "./choices.js";
import { Progress } from "./progress.js";
import { signature } from "./routes.js";

export function Label({ project, routes, reload }) {
  const load =
    async (signal) => (await routes.call("next", { query: { count: 1, by: signature() }, signal })).patents[0] ?? null;
  /** The changes that can be undone, the newest last. */
  const [done, setDone] = useState([]);
  const [status, setStatus] = useState("");
  const [turn, setTurn] = useState(0);
  const next = useLoad(load, [], [turn]);
  const { error, busy, run } = useAction();
  const patent = next.data;

  const decide = (send, wording) => !next.busy && !next.error && patent && run(async () => {
    const { change } = await send().catch((error) => Promise.reject(new Error(`Not saved. ${error.message}`)));
    setDone((old) => [...old, { change, patent }]);
    setStatus(`${wording} ${patent.title || patent.id}`);
    setTurn((times) => times + 1);
    reload();
    const screen = document.querySelector(".labelling");
    if (screen?.getBoundingClientRect().top < 0) screen.scrollIntoView();
  });
  const label = (labels) =>
    decide(() => routes.label([{ id: patent.id, labels, picked: patent.picked }]), `Saved as ${listed(labels)}:`);
  const skip = () => decide(() => routes.call("skips", { body: { id: patent.id, by: signature() } }), "Skipped:");
  const undo = () => done.length && run(async () => {
    await routes.undo(done.at(-1).change);
    next.set(done.at(-1).patent);
    setDone(done.slice(0, -1));
    setStatus("Undone.");
    reload();
  });
  useListener("keydown", (event) => ({ s: skip, u: undo })[shortcut(event)]?.());

  // A button that kept the focus after a click would take the next Enter for itself.
  const release = (event) => event.detail && event.target.closest("button, summary")?.blur();
  return html`
    <div class="labelling" onClick=${release}>
      ${patent ? html`<${Suggestion} key=${patent.id} patent=${patent} busy=${next.busy} />` : html`
        <${Empty} busy=${next.busy}>${next.busy ? "Choosing a patent…" : !next.error && html`
          <b>Nothing is left to label</b><a href=${routes.link("review")}>Review the table</a>
          <a href=${routes.link("review", { only: "skipped" })}>See any that were skipped</a>`}<//>`}
      <aside class="stack">
        <section class="card deciding" aria-busy=${Boolean(busy || next.busy)}>
          ${patent && html`<${Choices} key=${patent.id} patent=${patent} project=${project} onLabel=${label} />`}
          <div class="row">
            <button class="grow" disabled=${!patent} onClick=${skip}>Skip <kbd>S</kbd></button>
            <button class="grow" disabled=${!done.length} onClick=${undo}>Undo <kbd>U</kbd></button>
          </div>
          <${Alert} error=${error ?? next.error} />
          ${next.error && html`<button onClick=${next.reload}>Try again</button>`}
          <p class="quiet last" role="status">${!error && status}</p>
        </section>
        <${Progress} project=${project} routes=${routes} />
      </aside>
    </div>`;
}

function Suggestion({ patent, busy }) {
  const { picked, guess, probability, note, explanation } = patent;
  const [label, setLabel] = useState(null);
  const all = reasonsOf(explanation);
  const shown = all.find((reasons) => reasons.label === label) ?? all[0];
  const words = shown?.words.slice(0, 5).map(({ word }) => word) ?? [];
  const sure = probability !== null && `, ${percent(probability, 0)} sure`;
  const why = words.length > 0 && `, for “${words.join("”, “")}”`;
  return html`
    <article class="card suggestion" data-id=${patent.id} aria-busy=${busy}>
      <div class="guess">${picked === "random" ? html`
        <b>Picked at random.</b> The model’s guess is hidden, so that your answer can measure it.`
        : !guess ? "The model has no guess for this one." : html`
        The model says <b>${listed(guess)}</b>${sure}${why}.`}
        ${note && html`<p class="quiet">${sentence(note)}</p>`}
        <${ReasonsChoice} all=${all} shown=${shown} onPick=${setLabel} />
      </div>
      <${Patent} patent=${patent} reasons=${shown} />
    </article>`;
}
