// The three views, and the choice of model that they share.
import { json } from "./api.js";
import { $, fill, h, runner } from "./dom.js";
import * as exports from "./export.js";
import * as patent from "./patent.js";
import { showScores } from "./scores.js";

const VIEWS = ["patent", "export", "scores"];
const run = runner($("#model-error"));
let models = [];

function showView() {
  const shown = VIEWS.find((view) => location.hash === `#${view}`) ?? VIEWS[0];
  for (const view of VIEWS) {
    $(`#view-${view}`).hidden = view !== shown;
    $(`nav [href="#${view}"]`).ariaCurrent = view === shown ? "page" : null;
  }
}

function listVersions() {
  const { version, versions } = models.find(({ name }) => name === $("#model").value);
  fill($("#version"), versions.toReversed().map((own) => h("option", { selected: own === version }, String(own))));
}

/** Always with its version, so that a newly trained one cannot change what is on the screen. */
const chosen = () => ($("#model").value ? `${$("#model").value}@${$("#version").value}` : "");

async function useModel(signal) {
  fill($("#view-scores"));
  const model = await json(`models/${encodeURIComponent(chosen())}`, {}, { signal });
  showScores(model);
  patent.modelChanged();
  exports.modelChanged();
}

addEventListener("hashchange", showView);
$("#model").addEventListener("change", listVersions);
$(".picker").addEventListener("change", () => run($(".picker"), useModel));
showView();
patent.start(chosen);
exports.start(chosen);
run($(".picker"), async (signal) => {
  ({ models } = await json("models", {}, { signal }));
  if (!models.length) throw new Error("There is no model yet. Make one with “patentcat train”, and reload this page.");
  fill($("#model"), models.map((model) => h("option", { selected: model.default }, model.name)));
  listVersions();
  await useModel(signal);
});
