// A patent as people read it, with the words and codes that spoke for its class marked.
import { counted } from "../lib/format.js";
import { html } from "../lib/view.js";

export const Mark = ({ weight, among, children }) => html`
  <mark style=${`--weight:${(weight / among[0].weight).toFixed(2)}`}
    title=${`Adds ${weight.toFixed(2)} to the log-odds`}>${children}</mark>`;

/** One field, marked at the places that the explanation's `words` give. They count code points. */
export function Marked({ patent, field, words = [] }) {
  const places = words.flatMap(({ weight, places }) => (places[field] ?? []).map((span) => [...span, weight]));
  if (!places.length) return patent[field];
  const [points, parts] = [Array.from(patent[field]), []];
  let done = 0;
  for (const [begin, end, weight] of places.sort((a, b) => a[0] - b[0])) {
    const word = points.slice(Math.max(begin, done), end).join("");
    parts.push(points.slice(done, begin).join(""), html`<${Mark} weight=${weight} among=${words}>${word}<//>`);
    done = Math.max(done, end);
  }
  return [...parts, points.slice(done).join("")];
}

export function MarkedCode({ symbol, codes = [] }) {
  const reason = codes.find(({ code }) => code === symbol);
  return reason ? html`<${Mark} weight=${reason.weight} among=${codes}>${symbol}<//>` : symbol;
}

export const reasonsOf = (explanation) => (explanation ? [explanation, ...explanation.further] : []);

/** Lets the reader choose whose reasons are marked, where there are several labels. */
export const ReasonsChoice = ({ all, shown, onPick }) => all.length > 1 && html`
  <div class="row"><span class="quiet">Reasons for</span>${all.map(({ label }) => html`
    <button class="chip" aria-pressed=${label === shown.label} onClick=${() => onPick(label)}>${label}</button>`)}
  </div>`;

export const NoTitles = () => html`
  <p class="quiet">Codes get their titles once <code>patentcat scheme</code> has been run where the service is.</p>`;

/** For a patent whose export gave no link. Nothing is sent until the user follows it. */
function espacenet(id) {
  const number = id?.replace(/[\s,/-]/g, "");
  return /^[A-Z]{2,4}\d{4,}[A-Z]?\d?$/.test(number) && `https://worldwide.espacenet.com/patent/search?q=pn%3D${number}`;
}

export function Patent({ patent, reasons }) {
  const { id, date, applicants = [], family = [], cpc, ipc } = patent;
  const [link, linkTitle] =
    /^https?:\/\//i.test(patent.link) ? [patent.link, "Open ↗"] : [espacenet(id), "Espacenet ↗"];
  const codes = [...new Map([...cpc, ...ipc].map((code) => [code.symbol, code])).values()];
  const marked = (field) => html`<${Marked} patent=${patent} field=${field} words=${reasons?.words} />`;
  return html`
    <p class="facts">
      <code>${id}</code>
      ${[applicants.join("; "), date].map((fact) => fact && html`<span>${fact}</span>`)}
      ${family.length > 0 && html`
        <span title=${family.join(", ")}>${counted(family.length + 1, "family member")}</span>`}
      ${link && html`<a href=${link} target="_blank" rel="noopener noreferrer">${linkTitle}</a>`}
    </p>
    <h2 class="title">${patent.title ? marked("title") : "(no title)"}</h2>
    ${patent.abstract && html`<p class="marked">${marked("abstract")}</p>`}
    ${codes.length > 0 && html`
      <ul class="codes">${codes.map(({ symbol, title }) => html`
        <li class=${title && "titled"}><code><${MarkedCode} symbol=${symbol}
          codes=${reasons?.codes} /></code>${title}</li>`)}
      </ul>
      ${codes.every(({ title }) => !title) && html`<${NoTitles} />`}`}
    ${[["claims", "Claims"], ["description", "Description"]].map(([field, title]) => patent[field] && html`
      <details open=${field === "claims"}><summary>${title}</summary>
        <p class="marked">${marked(field)}</p></details>`)}`;
}
