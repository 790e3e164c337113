// The view and its choices live in the address, as in `#review?project=Solar&q=lens`, so a reload or a link keeps them.
import { useLayoutEffect, useReducer } from "./view.js";

export const queryString = (query) =>
  String(new URLSearchParams(Object.entries(query).filter(([, value]) => value != null && value !== "")));

export const link = (view, query = {}) => `#${[view, queryString(query)].filter(Boolean).join("?")}`;

export function address() {
  const [view, query] = location.hash.slice(1).split(/\?(.*)/);
  return { view, query: Object.fromEntries(new URLSearchParams(query)) };
}

export function go(view, query) {
  location.hash = link(view, query);
}

/** Changes some choices, without a step in the browser's history. */
export function amend(changes) {
  const { view, query } = address();
  history.replaceState(null, "", link(view, { ...query, ...changes }));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

export function useAddress() {
  const [, changed] = useReducer((times) => times + 1, 0);
  useLayoutEffect(() => {
    addEventListener("hashchange", changed);
    return () => removeEventListener("hashchange", changed);
  }, []);
  return address();
}
