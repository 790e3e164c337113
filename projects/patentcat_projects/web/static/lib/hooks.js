// Loading, saving and listening, for components.
import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "./view.js";

/**
 * `{data, error, busy, reload, set}` for `load(signal)`. An answer belongs to its `identity`, and is never given for
 * another. When only `refresh` changes, the old answer stays until the new one comes.
 */
export function useLoad(load, identity, refresh = []) {
  const [key, latest] = [JSON.stringify(identity), useRef(null)];
  const [state, setState] = useState({});
  const [round, reload] = useReducer((times) => times + 1, 0);
  useLayoutEffect(() => {
    const request = (latest.current = new AbortController());
    const update = (changes) =>
      request.signal.aborted || setState((old) => ({ ...(old.key === key && old), key, ...changes }));
    update({ busy: true });
    (async () => load(request.signal))().then(
      (data) => update({ data, error: null, busy: false }),
      (error) => update({ error, busy: false }));
    return () => request.abort();
  }, [key, round, ...refresh]);

  function set(data) {
    latest.current.abort();
    setState({ key, data });
  }

  return { ...(state.key === key ? state : { busy: true }), reload, set };
}

/** Reloads some `seconds` after each answer while the tab is in sight, and whenever the user comes back to it. */
export function usePolling({ busy, reload }, seconds) {
  useEffect(() => {
    const timer = !busy && seconds && setInterval(() => document.hidden || reload(), 1000 * seconds);
    return () => clearInterval(timer);
  }, [busy, seconds]);
  useListener("focus", () => seconds && !busy && reload());
}

/** `run(work)` does one piece of work at a time, so that a double click does not do it twice. */
export function useAction() {
  const [[state, setState], running] = [useState({}), useRef(false)];
  async function run(work) {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({});
    } catch (error) {
      setState({ error });
    } finally {
      running.current = false;
    }
  }
  return { ...state, run };
}

/** Listens on the window, for as long as the component is shown. */
export function useListener(type, listener) {
  useLayoutEffect(() => {
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  });
}

/** A form's submit listener, which gives `use` the fields by name, and the form. */
export const submitting = (use) => (event) => {
  event.preventDefault();
  use(Object.fromEntries(new FormData(event.target)), event.target);
};
