// Where a project's routes and views are.
import { link } from "../lib/address.js";
import { download, json, text } from "../lib/api.js";
import { stem } from "../lib/format.js";

const SIGNATURE = "patentcat name";

/** The user's name, if they gave one. It goes into each label's history. */
export const signature = () => localStorage.getItem(SIGNATURE) ?? "";
export const sign = (name) => localStorage.setItem(SIGNATURE, name.trim());

/** Files that were dropped on another view, on their way to a project's exports. */
export const dropped = { project: null, files: [] };

export function routesOf(name) {
  const path = (rest) => [`projects/${encodeURIComponent(name)}`, rest].filter(Boolean).join("/");
  const call = (rest, options) => json(path(rest), options);
  return {
    call,
    text: (rest, options) => text(path(rest), options),
    link: (view, query) => link(view, { project: name, ...query }),
    download: (rest, ending) => download(`${name}${ending}`, path(rest)),
    patent: (id, signal) => call(`patents/${encodeURIComponent(id)}`, { signal }),
    label: (labels) => call("labels", { method: "PUT", body: { labels, by: signature() } }),
    undo: (change) => call(`changes/${change}`, { method: "DELETE" }),
  };
}

/** A name for a project from its first file's, which no other project has. */
export function freshName(fileName, projects) {
  const base = stem(fileName).replace(/[_/\\\s]+/g, " ").trim().slice(0, 90) || "Project";
  const taken = new Set(projects.map(({ name }) => name.toLowerCase()));
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${base} ${number}` : base;
    if (!taken.has(name.toLowerCase())) return name;
  }
}
