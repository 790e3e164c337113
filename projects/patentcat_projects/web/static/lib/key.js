// The service's key. It is asked for when a request is refused, and lasts as long as the tab.
import { html, useLayoutEffect, useState } from "./view.js";

const STORED = "patentcat key";
let asking, showForm;

export const key = () => sessionStorage.getItem(STORED);

/** Resolves once a key is typed. Requests wait for that, so none is lost. */
export const askForKey = () => (asking ??= new Promise((resolve) => showForm({ resolve })));

/** Shows the form in place of its children while a key is wanted. */
export function KeyGate({ children }) {
  const [wanted, setWanted] = useState(null);
  showForm = setWanted;
  useLayoutEffect(() => document.querySelector(".key input")?.focus(), [wanted]);

  function submit(event) {
    event.preventDefault();
    sessionStorage.setItem(STORED, new FormData(event.target).get("key").trim());
    asking = undefined;
    setWanted(null);
    wanted.resolve();
  }

  return html`
    ${wanted && html`<form class="card key" onSubmit=${submit}>
      <h2>This service needs a key</h2>
      <p class="quiet">Ask whoever runs it. The key is kept until you close this tab.</p>
      ${key() !== null && html`<p class="warning" role="alert">That key was refused. Check it and try again.</p>`}
      <label>API key <input name="key" type="password" required autocomplete="off" /></label>
      <button class="primary">Continue</button>
    </form>`}
    <div hidden=${Boolean(wanted)}>${children}</div>`;
}
