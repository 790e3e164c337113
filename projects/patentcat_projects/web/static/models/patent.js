// One patent: the form to paste it in, and the model's answer.
import { json } from "../lib/api.js";
import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { reasonsOf } from "../parts/patent.js";
import { Alert, Empty } from "../parts/widgets.js";
import { CodeTree } from "./code-tree.js";
import { EXAMPLES } from "./examples.js";
import { Opinions } from "./learners.js";
import { TellingWords, Verdict } from "./verdict.js";

const BLANK = { title: "", abstract: "", cpc: "", ipc: "", claims: "", description: "" };

export async function classify(patent, model, signal) {
  const [result, { nodes }] = await Promise.all([
    json("classify", { query: { model, explain: true }, body: patent, signal }),
    json("code-tree", { query: { model }, body: { cpc: patent.cpc, ipc: patent.ipc }, signal }),
  ]);
  return { result, nodes };
}

export function OnePatent({ picked, model }) {
  // An example is shown over what was typed, and does not replace it.
  const [typed, setTyped] = useState(BLANK);
  const [example, setExample] = useState(null);
  const [sent, setSent] = useState(null);
  const [label, setLabel] = useState(null);
  const fields = example ?? typed;
  const isBlank = (patent) => !Object.values(patent).join("").trim();
  const { data, error, busy, reload } = useLoad((signal) => {
    if (sent && isBlank(sent)) throw new Error("Paste some text or a code first, or pick an example.");
    return sent && classify(sent, picked, signal);
  }, [sent, picked]);

  function send(patent) {
    setSent(Object.fromEntries(Object.entries(patent).map(([name, text]) => [name, text.trim().normalize("NFC")])));
    reload();
  }

  function show(other) {
    setExample(other);
    send(other ?? typed);
  }

  function clear() {
    (example ? setExample : setTyped)(example ? null : BLANK);
    setSent(null);
  }

  const edit = (name) => ({ name, value: fields[name], onInput: ({ target }) =>
    (example ? setExample : setTyped)({ ...fields, [name]: target.value }) });
  const all = reasonsOf(data?.result.explanation);
  const shown = all.find((reasons) => reasons.label === label) ?? all[0];
  return html`
    <div class="sides">
      <form class="card" onSubmit=${(event) => (event.preventDefault(), send(fields))}
        onKeyDown=${(event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && send(fields)}>
        <h2>Paste a patent</h2>
        <p class="quiet">Any one field is enough. Codes can be written in any common way.</p>
        <label>Title <input autocomplete="off" ...${edit("title")} /></label>
        <label>Abstract <textarea rows="7" ...${edit("abstract")} /></label>
        <label>CPC codes <textarea rows="1" spellcheck=${false} placeholder="A61B 5/055; G01R 33/34"
          ...${edit("cpc")} /></label>
        <label>IPC codes <textarea rows="1" spellcheck=${false} ...${edit("ipc")} /></label>
        <details><summary>Claims and description</summary><div class="stack">
          <label>Claims <textarea rows="4" ...${edit("claims")} /></label>
          <label>Description <textarea rows="4" ...${edit("description")} /></label>
        </div></details>
        <div class="row">
          <button class="primary">Classify</button><button type="button" onClick=${clear}>Clear</button>
          ${example && !isBlank(typed) && html`
            <button type="button" onClick=${() => show(null)}>Back to your patent</button>`}
        </div>
        <${Alert} error=${error} />
        <div class="examples"><span class="quiet">Or try an invented example</span><div class="row">
          ${Object.entries(EXAMPLES).map(([name, patent]) => html`
            <button type="button" class="chip" onClick=${() => show({ ...BLANK, ...patent })}>${name}</button>`)}
        </div></div>
      </form>
      <div class="stack result">${data ? html`
        <${Verdict} result=${data.result} />
        ${shown && html`<${TellingWords} patent=${sent} all=${all} shown=${shown} onPick=${setLabel} />`}`
        : html`<${Empty}
          busy=${Boolean(sent) && busy}>The patent’s class, and the reasons for it, will appear here.<//>`}
      </div>
      ${data && html`<div class="wide stack">
        ${data.result.probabilities && html`<${Opinions} result=${data.result} recipe=${model?.recipe} />`}
        ${data.nodes.length > 0 && html`
          <${CodeTree} nodes=${data.nodes} reasons=${shown} prototypes=${all[0]?.prototypes} />`}
      </div>`}
    </div>`;
}
