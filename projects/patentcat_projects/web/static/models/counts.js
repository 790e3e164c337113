// How many of an export's patents are in each class. A bar filters the table.
import { count, withParents } from "../lib/format.js";
import { html, useMemo } from "../lib/view.js";
import { Card, Meter } from "../parts/widgets.js";

/** Each is a title, a size, and the filter with its value. */
function barsOf(rows, names) {
  const sizes = new Map(withParents(names).map((name) => [name, 0]));
  for (const { labels } of rows) for (const name of withParents(labels)) sizes.set(name, sizes.get(name) + 1);
  const apart = [
    ["In no class", rows.filter((row) => !row.labels.length).length, "only", "no_category"],
    ["Off topic", rows.filter((row) => row.off_topic).length, "only", "off_topic"],
  ];
  return [
    ...[...sizes].sort((a, b) => b[1] - a[1]).map(([name, size]) => [name, size, "category", name]),
    ...apart.filter(([, size]) => size),
  ];
}

export function Counts({ rows, names, query, onQuery }) {
  const bars = useMemo(() => barsOf(rows, names), [rows, names]);
  const largest = Math.max(1, ...bars.map(([, size]) => size));
  return html`
    <${Card} title="Patents in each class"><div class="scroll counts">${bars.map(([title, size, filter, value]) => html`
      <button value=${value} aria-pressed=${query[filter] === value}
        onClick=${() =>
          onQuery({ category: null, only: null, offset: null, [filter]: query[filter] === value ? null : value })}>
        <span class=${filter === "only" && "quiet"}>${title}</span><${Meter} share=${size / largest}
          text=${count(size)} />
      </button>`)}
    </div><//>`;
}
