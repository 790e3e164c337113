// Correcting many rows at once.
import { count } from "../lib/format.js";
import { html, useState } from "../lib/view.js";
import { ActionButton } from "../parts/widgets.js";
import { LabelChoice } from "./row.js";

/** `total` is how many match the filters, once the whole page is selected. */
export function BulkBar({ size, total, categories, multiLabel, onLabel }) {
  const [labels, setLabels] = useState(null);
  const [widened, widen] = useState(false);
  const everyMatch = widened && total > size;
  return html`
    <div class="row bulk">
      <b>${count(everyMatch ? total : size)} selected</b>
      <span class="grow">${total > size && html`
        <button class="plain link" onClick=${() => widen(!widened)}>
          ${widened ? "Only this page" : `Select all ${count(total)}`}</button>`}
      </span>
      <${LabelChoice} name="Category of the selected" onLabel=${setLabels} ...${{ labels, categories, multiLabel }} />
      <${ActionButton} class="primary" disabled=${!labels} work=${() => onLabel(labels, everyMatch)}>Apply<//>
      <${ActionButton} work=${() => onLabel(null, everyMatch)}>Take labels off<//>
    </div>`;
}
