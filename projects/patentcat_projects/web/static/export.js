// An export: sending it, and fetching its workbook. The file and the corrections live only in this tab.
import { call, json } from "./api.js";
import { $, count, fill, h, runner } from "./dom.js";
import { Review } from "./review.js";

const INVITATION = [$("#drop-title").textContent, $("#drop-status").textContent];
const run = runner($("#export-error"));
const runDownload = runner($("#download-error"));
const review = new Review();
let model;
/** The file that was last offered; the one on its way and the one on the screen, each with how it is read. */
let offered, sending, shown;

/** `chosen()` gives the model to use. */
export function start(chosen) {
  model = chosen;
  $("#file").addEventListener("change", ({ target }) => {
    open([...target.files]);
    target.value = "";
  });
  for (const type of ["dragover", "dragleave", "drop"]) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      $("#drop").classList.toggle("over", type === "dragover");
      if (type === "drop") open([...event.dataTransfer.files]);
    });
  }
  $("#columns").addEventListener("submit", (event) => {
    event.preventDefault();
    run($("#drop"), (signal) => send(offered, signal));
  });
  $("#download-all").addEventListener("click", ({ target }) => download(target, false));
  $("#download-checked").addEventListener("click", ({ target }) => download(target, true));
  addEventListener("beforeunload", (event) => review.unsaved && event.preventDefault());
}

export function modelChanged() {
  const { file, columns } = sending ?? shown ?? {};
  if (file) run($("#drop"), (signal) => send(file, signal, columns));
}

function open(files) {
  if (!files.length) return;
  location.hash = "export";
  if (review.unsaved && !confirm("Your corrections have not been downloaded. Open another file and lose them?")) return;
  $("#columns").reset();
  run($("#drop"), async (signal) => {
    if (files.length > 1) throw new Error("Drop one file at a time. “patentcat classify” takes several.");
    // A copy, since the workbook needs the same file again even if the one on disk has changed by then.
    const bytes = await files[0].arrayBuffer().catch(() => {
      throw new Error(`${files[0].name} cannot be read. Choose a file, not a folder, of at most some hundred MB.`);
    });
    await send((offered = new File([bytes], files[0].name)), signal);
  });
}

function post(file, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ ...fields, file })) body.append(name, value);
  return { method: "POST", body };
}

async function send(file, signal, columns = Object.fromEntries(new FormData($("#columns")))) {
  if (!file) throw new Error("Choose a file first.");
  const own = (sending = { file, columns });
  showStatus();
  try {
    const answer = await json("upload", { model: model() }, { ...post(file, columns), signal });
    // Corrections go by position, so they carry over only if the same patents were found.
    const same = file === shown?.file && answer.patents.length === review.patents.length;
    if (file === shown?.file && !same && review.unsaved) {
      throw new Error("Those columns give other patents. Download your corrections first, so that they are not lost.");
    }
    shown = { file, columns, model: `${answer.model.name}@${answer.model.version}` };
    fill($("#read-as"), answer.notes.map((note) => h("p", {}, note)));
    review.load(answer, same);
  } catch (error) {
    const message = error.message.replace(/the field (\w+)_column/, "“$1” under “Name the columns”");
    $("#naming").open ||= message !== error.message;
    throw new Error(message);
  } finally {
    if (sending === own) sending = undefined;
    showStatus();
  }
}

function showStatus() {
  const labelled = review.patents.filter((patent) => patent.inFile).length;
  const kept = labelled ? ` ${count(labelled)} keep the labels that the file gave them.` : "";
  $("#drop").classList.toggle("filled", Boolean(shown));
  $("#drop-title").textContent = shown?.file.name ?? INVITATION[0];
  $("#drop-status").textContent = sending ? `Classifying ${sending.file.name}…` : !shown ? INVITATION[1]
    : `${count(review.patents.length)} patents, classified by ${shown.model}.${kept} Drop another file to replace it.`;
}

function download(button, onlyChecked) {
  runDownload(button, async (signal) => {
    const { file, columns, model } = shown;
    const corrections = review.corrections();
    const request = post(file, { ...columns, corrections, only_checked: onlyChecked });
    const workbook = await (await call("upload/workbook", { model }, { ...request, signal })).blob();
    const name = `${file.name.replace(/\.\w+(\.gz)?$/i, "")}-${onlyChecked ? "checked" : "classified"}.xlsx`;
    const link = h("a", { href: URL.createObjectURL(workbook), download: name });
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60000);
    if (file === shown.file) review.saved = corrections;
  });
}
