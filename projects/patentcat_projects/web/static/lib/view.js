// Preact with htm's templates. What a template is given becomes a text node or an attribute, so markup stays text.
import htm from "../vendor/htm.js";
import { h } from "../vendor/preact.js";

export * from "../vendor/hooks.js";
export { render } from "../vendor/preact.js";
export const html = htm.bind(h);
