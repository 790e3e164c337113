// Building the page. Strings only ever become text nodes or attribute values, so markup in them stays text.

export const $ = (selector) => document.querySelector(selector);
export const count = (number) => number.toLocaleString("en");
export const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

/** An element. Attributes named `on...` are listeners; empty attributes and children are left out. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const card = (title, note, ...children) =>
  h("section", { class: "card" }, h("h2", {}, title), note && h("p", { class: "quiet" }, note), children);

export const meter = (share, text = percent(share)) =>
  h("span", { class: "meter" }, h("b", {}, text),
    h("span", { class: "track" }, h("i", { style: `width:${percent(share)}` })));

/** Each row is its name, then its `td` elements. */
export const table = (header, rows) =>
  h("div", { class: "scroll", tabindex: 0 }, h("table", {},
    h("thead", {}, h("tr", {}, header.map((name) => h("th", { scope: "col" }, name)))),
    h("tbody", {}, rows.map(([name, ...cells]) => h("tr", {}, h("th", { scope: "row" }, name), cells)))));

/**
 * Gives `run(busy, work)`, which marks an element as busy during `work(signal)` and shows a failure in `alert`.
 * A new run aborts the one before, so that a slow answer cannot replace a later one.
 */
export function runner(alert) {
  let latest, marked;
  return async (busy, work) => {
    latest?.abort();
    marked?.removeAttribute("aria-busy");
    const own = (latest = new AbortController());
    alert.hidden = true;
    (marked = busy).setAttribute("aria-busy", true);
    try {
      await work(own.signal);
    } catch (error) {
      if (!own.signal.aborted) Object.assign(alert, { textContent: error.message, hidden: false });
    } finally {
      if (latest === own) busy.removeAttribute("aria-busy");
    }
  };
}
