// Numbers, dates and lists as people read and type them.

export const count = (number) => number.toLocaleString("en");
export const counted = (number, one, many = `${one}s`) => `${count(number)} ${number === 1 ? one : many}`;
export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;
export const moment = (iso) => new Date(iso).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
export const sentence = (text) => `${text[0].toUpperCase()}${text.slice(1)}${text.endsWith(".") ? "" : "."}`;
export const same = (a, b) => a.toLowerCase() === b.toLowerCase();
export const items = (text, separator = /[\n;,]/) => text.split(separator).map((item) => item.trim()).filter(Boolean);
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
export const stem = (fileName) => fileName.replace(/\.\w+(\.gz)?$/i, "");

/** A child's name is `Parent > Child`. */
export const parentOf = (name) => name.split(" > ").slice(0, -1).join(" > ");
export const withParents = (names) => [...new Set(names.flatMap((name) =>
  (name ? [...withParents([parentOf(name)]), name] : [])))];
export const childOf = (name) => name.split(" > ").at(-1);

export const NO_CATEGORY = "none of these";
export const listed = (labels) => labels.join(", ") || NO_CATEGORY;
