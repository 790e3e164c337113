// Calls to the service. Where it wants a key, the user is asked, and the key lasts as long as the tab.
import { h } from "./dom.js";

const STORED = "patentcat key";
let asking;

export const key = () => sessionStorage.getItem(STORED);

/** The response if it is a success; otherwise an error whose message says what to do. */
export async function call(path, query = {}, options = {}) {
  for (;;) {
    const sent = key();
    // Headers carry bytes, so a key is sent as its UTF-8.
    const authorization = sent && { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(sent))}` };
    const headers = { ...options.headers, ...authorization };
    const response = await fetch(`${path}?${new URLSearchParams(query)}`, { ...options, headers }).catch(() => {
      const large = options.body instanceof FormData ? " If it is, the file may be over the size limit: split it." : "";
      throw new Error(`The service did not answer. Check that “patentcat serve” is running, and try again.${large}`);
    });
    if (response.ok) return response;
    if (response.status !== 401) {
      const { error } = await response.json().catch(() => ({}));
      throw new Error(error ?? `The server answered with status ${response.status}. Try again, or see its log.`);
    }
    if (key() === sent) await (asking ??= askForKey(Boolean(sent)).finally(() => (asking = undefined)));
  }
}

export const json = async (...request) => (await call(...request)).json();

function askForKey(refused) {
  const input = h("input", { type: "password", required: "", autocomplete: "off" });
  const dialog = h("dialog", { "aria-label": "Key needed" }, h("form", { method: "dialog", class: "card" },
    h("h2", {}, "This service needs a key"),
    h("p", { class: "quiet" }, "Ask whoever runs it for its PATENTCAT_API_KEY. It is kept until you close this tab."),
    refused && h("p", { class: "warning", role: "alert" }, "That key was refused. Check it and try again."),
    h("label", {}, "API key", input),
    h("button", { class: "primary", value: "given" }, "Continue")));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve, reject) => dialog.addEventListener("close", () => {
    dialog.remove();
    if (dialog.returnValue) resolve(sessionStorage.setItem(STORED, input.value.trim()));
    else reject(new Error("This service needs a key. Reload the page to enter it."));
  }));
}
