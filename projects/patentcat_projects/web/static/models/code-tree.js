// A patent's codes as a tree.
import { html } from "../lib/view.js";
import { MarkedCode, NoTitles } from "../parts/patent.js";
import { Card } from "../parts/widgets.js";

export function CodeTree({ nodes, reasons, prototypes = [] }) {
  const children = Map.groupBy(nodes, ({ parent }) => parent);
  const branch = (parent) => children.has(parent) && html`
    <ul>${children.get(parent).map(({ symbol, title, given }) => html`
      <li>
        <div title=${title}><code class=${given && "given"}><${MarkedCode} symbol=${symbol}
          codes=${reasons?.codes} /></code>${title}</div>
        ${branch(symbol)}
      </li>`)}
    </ul>`;
  const nearest = prototypes.filter(({ id }) => id).map(({ id, labels }) => `${id} (${labels.join(", ")})`);
  return html`
    <${Card} title="Code tree"
      note=${`The patent’s codes are bold.${reasons?.codes.length ? ` Marked ones speak for ${reasons.label}.` : ""}`}>
      <div class="scroll tree" tabindex="0">${branch(null)}</div>
      ${nodes.every(({ title }) => !title) && html`<${NoTitles} />`}
      ${nearest.length > 0 && html`<p class="quiet">Training patents with trees like it: ${nearest.join("; ")}.</p>`}
    <//>`;
}
