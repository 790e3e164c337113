// Small pieces that every view uses.
import { percent } from "../lib/format.js";
import { submitting, useAction } from "../lib/hooks.js";
import { html, useLayoutEffect, useRef } from "../lib/view.js";

export const Card = ({ title, note, children }) => html`
  <section class="card"><h2>${title}</h2>${note && html`<p class="quiet">${note}</p>`}${children}</section>`;

export const Alert = ({ error }) => error && html`<p class="warning" role="alert">${error.message}</p>`;

export const Empty = ({ children, busy }) => html`<div class="empty" aria-busy=${busy}>${children}</div>`;

export const Meter = ({ share, text = percent(share) }) => html`
  <span class="meter"><b>${text}</b><span class="track"><i style=${`width:${percent(share)}`} /></span></span>`;

export const Figure = ({ title, value, note }) => html`
  <div class="card"><dt>${title}</dt><dd class="value">${value}</dd><dd class="quiet">${note}</dd></div>`;

/** Each row is its name, then its `td` elements. The names stay in sight when it is scrolled sideways. */
export const Table = ({ header, rows }) => html`
  <div class="scroll named-rows" tabindex="0"><table>
    <thead><tr>${header.map((name) => html`<th scope="col">${name}</th>`)}</tr></thead>
    <tbody>${rows.map(([name, ...cells]) => html`<tr><th scope="row">${name}</th>${cells}</tr>`)}</tbody>
  </table></div>`;

/** `options` are values, or pairs of a value and its title. */
export const Select = ({ options, onPick, ...rest }) => html`
  <select ...${rest} onChange=${(event) => onPick?.(event.target.value)}>
    ${options.map((option) => [option].flat()).map(([value, title = value]) => html`
      <option value=${value}>${title}</option>`)}
  </select>`;

/** A button that shows that its work is under way, and why it failed. */
export function ActionButton({ work, children, ...rest }) {
  const { busy, error, run } = useAction();
  return html`
    <button type="button" ...${rest} aria-busy=${busy} onClick=${() => run(work)}>${children}</button>
    <${Alert} error=${error} />`;
}

export function Dialog({ title, onClose, children, ...rest }) {
  const dialog = useRef(null);
  useLayoutEffect(() => dialog.current.showModal(), []);
  return html`<dialog ref=${dialog} aria-label=${title} onClose=${onClose} ...${rest}>${children}</dialog>`;
}

/** It closes once `work(fields)` has succeeded. If that fails, what was typed stays. */
export function FormDialog({ title, note, action, danger, work, onClose, children }) {
  const { busy, error, run } = useAction();
  const submit = submitting((fields) => run(() => work(fields).then(onClose)));
  return html`
    <${Dialog} title=${title} onClose=${onClose}><form class="card" onSubmit=${submit}>
      <h2>${title}</h2>
      ${note && html`<p class="quiet">${note}</p>`}
      ${children}
      <${Alert} error=${error} />
      <div class="row end">
        <button type="button" onClick=${onClose}>Cancel</button>
        <button class=${danger ? "danger" : "primary"} aria-busy=${busy}>${action}</button>
      </div>
    </form><//>`;
}
