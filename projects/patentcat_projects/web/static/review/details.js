// A row, opened: the whole patent, the model's reasons, and the history of its label.
import { dotted, listed, moment, sentence } from "../lib/format.js";
import { useLoad } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";
import { Patent, ReasonsChoice, reasonsOf } from "../parts/patent.js";
import { Alert, Dialog, Empty } from "../parts/widgets.js";

export function Details({ source, row, onClose }) {
  const { data: patent, error } = useLoad((signal) => source.details(row, signal), [row.id]);
  const [label, setLabel] = useState(null);
  const all = reasonsOf(patent?.explanation);
  const shown = all.find((reasons) => reasons.label === label) ?? all[0];
  return html`
    <${Dialog} title="Patent" class="large" onClose=${onClose}><div class="card">
      <div class="row">
        <span class="quiet grow">${shown && `Marked words and codes speak for ${shown.label}.`}</span>
        <button onClick=${onClose}>Close</button>
      </div>
      <${Alert} error=${error} />
      ${(patent?.note || row.note) && html`<p class="quiet">${sentence(patent?.note || row.note)}</p>`}
      <${ReasonsChoice} all=${all} shown=${shown} onPick=${setLabel} />
      ${patent ? html`<${Patent} patent=${patent} reasons=${shown} />` : !error && html`<${Empty} busy>Opening…<//>`}
      ${patent?.history?.length > 0 && html`
        <h3>History</h3>
        <ul class="history">${patent.history.map(({ labels, at, by, undone }) => html`
          <li><b>${labels ? listed(labels) : "Label taken off"}</b> <span class="quiet">
            ${dotted(moment(at), by, undone && "undone")}</span></li>`)}
        </ul>`}
    </div><//>`;
}
