// Where files are dropped or chosen.
import { useListener } from "../lib/hooks.js";
import { html, useState } from "../lib/view.js";

export const FORMATS = "CSV, Excel, JSON, Parquet, RIS or XML, as your database saved it.";

/** Gives `onFiles` what is dropped anywhere on the window, and tells whether files hover over it. */
export function useDrop(onFiles) {
  const [over, setOver] = useState(false);
  for (const type of ["dragover", "dragleave", "drop"]) {
    useListener(type, (event) => {
      if (!onFiles || !event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setOver(type === "dragover");
      if (type === "drop" && event.dataTransfer.files.length) onFiles([...event.dataTransfer.files]);
    });
  }
  return over;
}

export function FileInput({ onFiles, ...rest }) {
  function chosen({ target }) {
    if (target.files.length) onFiles([...target.files]);
    target.value = "";
  }
  return html`<input type="file" class="unseen" onChange=${chosen} ...${rest} />`;
}

export const DropZone = ({ title, note, over, small, busy, ...input }) => html`
  <label class=${`drop ${over ? "over" : ""} ${small ? "small" : ""}`} aria-busy=${busy}>
    <${FileInput} ...${input} />
    <strong>${title}</strong>
    <span class="quiet" role="status">${note}</span>
  </label>`;

/** The file as it is now. It is sent more than once, and the one on disk may change meanwhile. */
export async function snapshot(file) {
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error(`${file.name} cannot be read. Choose a file, not a folder, of at most some hundred MB.`);
  });
  return new File([bytes], file.name);
}
