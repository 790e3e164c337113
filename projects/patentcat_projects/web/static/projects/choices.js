// The categories to choose from while labelling. Each keeps its key, whatever the model guesses.
import { NO_CATEGORY, childOf, listed, parentOf, percent, same } from "../lib/format.js";
import { useListener } from "../lib/hooks.js";
import { html, useRef, useState } from "../lib/view.js";

const DIGITS = "123456789";

/** The key, unless it is typed into a field, held down or part of a browser's shortcut. Digits go by their place. */
export function shortcut(event) {
  const typing = event.target.closest?.("input, textarea, select, dialog");
  const activates = event.key === "Enter" && event.target.closest?.("a:not(nav *), button, summary");
  if (typing || activates || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return "";
  return event.key === "/" ? "/" : /^Digit(\d)$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
}

export function Choices({ patent: { guess: given, probabilities }, project, onLabel }) {
  const { categories, multi_label } = project;
  const names = categories.map(({ name }) => name);
  // Accepting a guess whose category has since been renamed would bring the old name back.
  const guess = given?.every((name) => names.includes(name)) ? given : null;
  const [ticked, setTicked] = useState(guess ?? []);
  const [typed, setTyped] = useState("");
  const search = useRef(null);
  const wanted = typed.trim();
  const shares = new Map(Object.entries(probabilities ?? {}));
  // A long list scrolls, so there the likeliest come first.
  const likeliness =
    (name) => (names.length > DIGITS.length ? Boolean(guess?.includes(name)) + (shares.get(name) ?? 0) : 0);
  const ordered = names.toSorted((a, b) => likeliness(b) - likeliness(a));
  const matching = ordered.filter((name) => name.toLowerCase().includes(wanted.toLowerCase()));
  const offered = wanted && !names.some((name) => same(name, wanted)) ? [...matching, wanted] : matching;
  const shown = wanted ? offered : [...new Set([...ordered, ...(multi_label ? ticked : [])])];
  // A project with a category for the rest needs no second way to say so.
  const rest = !multi_label && names.find((name) => same(name, "other"));
  const accept = () => (multi_label ? onLabel(ticked) : guess && onLabel(guess));

  function choose(name) {
    setTyped("");
    document.activeElement.blur();
    if (!multi_label) onLabel([name]);
    else setTicked((old) => (old.includes(name) ? old.filter((other) => other !== name) : [...old, name]));
  }

  useListener("keydown", (event) => {
    const key = shortcut(event);
    const name = key.length === 1 && names[DIGITS.indexOf(key)];
    const others = { enter: accept, 0: () => onLabel(rest ? [rest] : []), "/": () => search.current.focus() };
    const act = name ? () => choose(name) : others[key];
    if (!act) return;
    event.preventDefault();
    act();
  });

  function searchKey(event) {
    if (event.key === "Escape") (setTyped(""), event.target.blur());
    if (event.key !== "Enter" || !wanted || event.isComposing) return;
    choose(names.find((name) => same(name, wanted)) ?? offered[0]);
  }

  return html`
    <div class="choices" role="group" aria-label="Categories">
      ${shown.map((name) => html`
        <button key=${name} value=${name} aria-pressed=${multi_label ? ticked.includes(name) : null}
          class=${!multi_label && guess?.includes(name) && "guessed"}
          style=${`--share:${percent(shares.get(name) ?? 0)}`} onClick=${() => choose(name)}>
          <kbd>${DIGITS[names.indexOf(name)] ?? ""}</kbd>
          <span>${!names.includes(name) && html`<small>New: </small>`}${parentOf(name) && html`
            <small>${`${parentOf(name)} > `}</small>`}${childOf(name)}</span>
          ${shares.has(name) && html`<small>${percent(shares.get(name), 0)}</small>`}
        </button>`)}
      ${!rest && !wanted && html`
        <button onClick=${() => onLabel([])}><kbd>0</kbd><span class="quiet">${NO_CATEGORY}</span></button>`}
    </div>
    <input ref=${search} aria-label="Find or add a category" placeholder="Press / to find or add a category"
      maxlength="200" value=${typed} onInput=${(event) => setTyped(event.target.value)} onKeyDown=${searchKey} />
    ${multi_label && html`<p class="quiet">Ticked: ${listed(ticked)}</p>`}
    <button class="primary" disabled=${!multi_label && !guess} onClick=${accept}>
      ${multi_label ? "Save these" : "The model is right"} <kbd>Enter</kbd></button>`;
}
