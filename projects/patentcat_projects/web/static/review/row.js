// One patent's row, with the controls that correct its labels.
import { NO_CATEGORY, listed, percent } from "../lib/format.js";
import { html, useState } from "../lib/view.js";
import { Meter, Select } from "../parts/widgets.js";

const MANY_CATEGORIES = 30;
const NONE = "\n";

/** Chooses one category from a list, or several as chips. `labels` is null where there are none yet. */
export function LabelChoice({ name, labels, categories, multiLabel, onLabel }) {
  // Hundreds of options in every row would slow the table, so a long list is filled when it is reached.
  const [reached, reach] = useState(categories.length <= MANY_CATEGORIES);
  const given = labels ?? [];
  const asChips = multiLabel || given.length > 1;
  const value = !labels || (asChips && given.length) ? "" : given[0] ?? NONE;
  const options = [
    ...(value ? [] : [["", multiLabel ? "Add a category…" : "Choose…"]]),
    ...new Set([...(reached ? categories : []), ...(asChips ? [] : given)]),
    [NONE, NO_CATEGORY],
  ];
  const pick =
    (picked) => picked && onLabel(picked === NONE ? [] : [...new Set([...(multiLabel ? given : []), picked])]);

  // An arrow key picks at once in a closed list, which would save every category on the way down.
  function openList(event) {
    if (!event.target.showPicker || !/^(Arrow|\S$)/.test(event.key) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.target.showPicker();
  }

  return html`
    ${asChips && html`<div>${given.map((label) => html`
      <button class="chip" aria-label=${`Remove ${label}`}
        onClick=${() => onLabel(given.filter((other) => other !== label))}>${label} ×</button>`)}
    </div>`}
    <${Select} aria-label=${name} value=${value} options=${options} onPick=${pick} onKeyDown=${openList}
      onFocus=${() => reach(true)} onPointerDown=${() => reach(true)} />`;
}

export function Row({ row, categories, multiLabel, selected, onSelect, onOpen, onLabel, onCheck }) {
  const { id, number = id, title, abstract, applicants = [], date, labels, guess, probability, note } = row;
  const [name, checked] = [number || title, row.decided_by === "user"];
  const differs = checked && guess && listed(guess.toSorted()) !== listed(labels.toSorted());
  const tags = [row.off_topic && "off topic", row.doubtful && "doubtful", row.skipped && "skipped"].filter(Boolean);
  return html`
    <tr class=${checked ? "checked" : ""}>
      <td><input type="checkbox" aria-label=${`Select ${name}`} checked=${selected} onChange=${onSelect} /></td>
      <td>
        <button class="plain" onClick=${onOpen}>${title || abstract.slice(0, 100) || "(no text)"}</button>
        <p class="facts">
          <code>${number}</code>
          ${[applicants[0], date?.slice(0, 4)].map((fact) => fact && html`<span>${fact}</span>`)}
          ${tags.map((tag) => html`<span class="tag">${tag}</span>`)}
        </p>
        ${note && html`<p class="quiet">${note}</p>`}
      </td>
      <td>
        <${LabelChoice} name=${`Category of ${name}`} labels=${row.decided_by ? labels : null}
          ...${{ categories, multiLabel, onLabel }} />
        ${differs && html`<span class="quiet">Model: ${listed(guess)} </span>`}
        ${row.doubtful && html`<button class="chip" onClick=${() => onLabel(labels)}>Keep mine</button>`}
      </td>
      <td>${probability === null ? "–" : html`<${Meter} share=${probability} text=${percent(probability, 0)} />`}</td>
      <td><button class="tick" role="checkbox" aria-label=${`Checked ${name}`} aria-checked=${checked}
        disabled=${!row.decided_by} onClick=${() => onCheck(!checked)}>✓</button></td>
    </tr>`;
}
