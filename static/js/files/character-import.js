// Character import: selecting files requests a preview, and Save uploads them again.

import { fileInput } from "./dropzone.js";

let idempotencyKey;

fileInput.addEventListener("change", () => {
  // Clear the preview of the previous files, so that its choices are not submitted with the new ones.
  document.getElementById("import-previews").replaceChildren();
  fileInput.form.querySelector(".error-message")?.remove();
  idempotencyKey = crypto.getRandomValues(new Uint32Array(4)).join("-");
});

fileInput.form.addEventListener("htmx:configRequest", ({ detail }) => {
  detail.headers["Idempotency-Key"] = idempotencyKey;
  // htmx includes the last clicked submit button in every later request.
  if (detail.triggeringEvent.type !== "submit") detail.formData.delete("save");
});
