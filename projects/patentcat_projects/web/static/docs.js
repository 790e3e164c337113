// The API docs. The description is fetched here, since it may need the key.
import { json, key } from "./api.js";
import { $ } from "./dom.js";

try {
  const spec = { ...(await json("openapi.json")), servers: [{ url: new URL(".", location).href.replace(/\/$/, "") }] };
  const docs = SwaggerUIBundle({
    spec,
    dom_id: "#docs",
    validatorUrl: null,
    onComplete: () => key() && docs.preauthorizeApiKey("key", key()),
  });
} catch (error) {
  $("#docs").textContent = error.message;
}
