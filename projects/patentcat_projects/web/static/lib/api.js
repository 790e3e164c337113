// Calls to the service, and its refusals in words that suit the page.
import { queryString } from "./address.js";
import { askForKey, key } from "./key.js";

const TOO_LARGE = "Export it again in several parts, or use the command line, which takes larger files.";

/** `columns` are the fields for which the service wants a column named. */
class Refusal extends Error {
  constructor(status, { error, cause = error, options = [], damaged, too_large }) {
    const columns = options.filter(({ name }) => name === "columns").map((option) => option.key);
    const remedy = damaged ? "Export it again from your database, and drop the file as it was saved."
      : columns.length ? `Say which column holds the ${columns.join(" and ")}.`
      : too_large ? TOO_LARGE : "";
    super(remedy ? `${cause} ${remedy}` : error ?? `The server answered with status ${status}. Try again.`);
    Object.assign(this, { status, columns });
  }
}

/** The response, if it is a success. `body` is sent as JSON, and `form` as a multipart form. */
async function call(path, { query = {}, body, form, method = body || form ? "POST" : "GET", signal } = {}) {
  for (;;) {
    const [sent, headers] = [key(), body ? { "Content-Type": "application/json" } : {}];
    // Headers carry bytes, so a key is sent as its UTF-8.
    if (sent) headers.Authorization = `Bearer ${String.fromCharCode(...new TextEncoder().encode(sent))}`;
    const request = { method, headers, signal, body: form ? formData(form) : JSON.stringify(body) };
    const response = await fetch(`${path}?${queryString(query)}`, request).catch(() => {
      const large = form ? ` If it is, the file may be too large. ${TOO_LARGE}` : "";
      throw new Error(`The service did not answer. Check that it is running, and try again.${large}`);
    });
    if (response.ok) return response;
    if (response.status !== 401) throw new Refusal(response.status, await response.json().catch(() => ({})));
    if (key() === sent) await askForKey();
  }
}

function formData(fields) {
  const data = new FormData();
  for (const [name, value] of Object.entries(fields)) data.append(name, value);
  return data;
}

export const text = async (...request) => (await call(...request)).text();
export const json = async (...request) => JSON.parse((await text(...request)) || "null");

/** Saves the answer as a file. A plain link would not carry the key. */
export async function download(name, ...request) {
  const href = URL.createObjectURL(await (await call(...request)).blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}
