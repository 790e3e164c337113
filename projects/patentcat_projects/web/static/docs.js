// The API docs. The description is fetched here, since it may need the key.
import { json } from "./lib/api.js";
import { KeyGate, key } from "./lib/key.js";
import { html, render } from "./lib/view.js";

render(html`<${KeyGate} />`, document.querySelector("#key"));
try {
  const spec = { ...(await json("openapi.json")), servers: [{ url: new URL(".", location).href.replace(/\/$/, "") }] };
  const docs = SwaggerUIBundle({
    spec,
    dom_id: "#docs",
    validatorUrl: null,
    onComplete: () => key() && docs.preauthorizeApiKey("key", key()),
  });
} catch (error) {
  document.querySelector("#docs").textContent = error.message;
}
