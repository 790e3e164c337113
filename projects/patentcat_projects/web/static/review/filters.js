// The table's search, filters and order.
import { withParents } from "../lib/format.js";
import { html, useEffect, useLayoutEffect, useState } from "../lib/view.js";
import { Select } from "../parts/widgets.js";

const TYPING_PAUSE = 200;
const KINDS = {
  doubtful: "Doubtful labels", off_topic: "Off topic", no_category: "In no category", skipped: "Skipped",
  random: "The random sample",
};
const ORDERS = {
  least_sure: "Least sure first", most_sure: "Surest first", number: "By number", title: "By title",
  category: "By category", last_labelled: "Last labelled", file: "As in the file",
};
/** Filters that a link sets, such as a bar of the landscape. */
const LINKED = {
  year: (year) => `Year ${year}`,
  applicant: (name) => name,
  country: (code) => `Country ${code}`,
  theme: (place) => `Theme ${Number(place) + 1}`,
  export: (number) => `New in export ${number}`,
  families: () => "One patent a family",
};

const asShare = (percentage) => percentage && (Math.min(Math.max(percentage, 0), 100) / 100).toFixed(4);
const asPercentage = (share) => share && String(Number((100 * share).toFixed(2)));

/** It reports once typing pauses. `read` gives the value of a text, and `write` the text of a value. */
function TypedInput({ value = "", read = String, write = String, onPause, ...rest }) {
  const [typed, setTyped] = useState(write(value));
  useLayoutEffect(() => void (read(typed) !== value && setTyped(write(value))), [value]);
  useEffect(() => {
    const timer = read(typed) !== value && setTimeout(() => onPause(read(typed)), TYPING_PAUSE);
    return () => clearTimeout(timer);
  }, [typed]);
  return html`<input ...${rest} value=${typed} onInput=${(event) => setTyped(event.target.value)} />`;
}

export function Filters({ query, categories, kinds = Object.keys(KINDS), onQuery }) {
  const names = withParents([...categories, query.category]);
  const choice = (title, name, options) => html`
    <label>${title} <${Select} name=${name} value=${query[name] ?? options[0][0]} options=${options}
      onPick=${(value) => onQuery({ [name]: value })} /></label>`;
  const bound = (title, name, placeholder) => html`
    <${TypedInput} type="number" aria-label=${title} placeholder=${placeholder} min="0" max="100" step="any"
      value=${query[name]} read=${asShare} write=${asPercentage} onPause=${(share) => onQuery({ [name]: share })} />`;
  const linked = Object.keys(LINKED).filter((name) => name in query);
  return html`
    <div class="fields" role="search">
      <label class="double">Search
        <${TypedInput} type="search" placeholder="Words, a number or a code" title="Put a phrase in quotes"
          value=${query.q} onPause=${(q) => onQuery({ q })} />
      </label>
      ${choice("Category", "category", [["", "All"], ...names])}
      ${choice("Decided by", "decided_by", [["", "Anyone"], ["user", "A person"], ["model", "The model"]])}
      ${choice("Show", "only", [["", "All"], ...kinds.map((kind) => [kind, KINDS[kind]])])}
      <div class="joined">
        <label>Confidence, % ${bound("Lowest confidence", "min_confidence", "0")}</label>
        <span>to</span>
        ${bound("Highest confidence", "max_confidence", "100")}
      </div>
      <div class="joined order">
        ${choice("Order", "order", Object.entries(ORDERS))}
        <button aria-label="Reverse" title="Reverse the order" aria-pressed=${Boolean(query.reverse)}
          onClick=${() => onQuery({ reverse: query.reverse ? null : "true" })}>${query.reverse ? "↑" : "↓"}</button>
      </div>
    </div>
    ${linked.length > 0 && html`<div class="row">${linked.map((name) => html`
      <button class="chip" title="Remove this filter" onClick=${() => onQuery({ [name]: null })}>
        ${LINKED[name](query[name])} ×</button>`)}
    </div>`}`;
}
