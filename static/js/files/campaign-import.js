// Uploads a campaign archive and reads the NDJSON response: a progress line per step, then a line with `url` or `detail`.

import { fileInput } from "./dropzone.js";
import { showError, showProgress } from "./progress.js";

const form = fileInput.form;

function parseLastLine(request) {
  const isNdjson = request.getResponseHeader("Content-Type") === "application/x-ndjson";
  return isNdjson ? JSON.parse(request.responseText.split("\n").at(-2) ?? "{}") : {};
}

function handleResponse(request) {
  const { url, detail } = parseLastLine(request);
  if (url) return location.assign(url);
  const page = new DOMParser().parseFromString(request.responseText, "text/html");
  const connectionError = "The connection was lost. Look at your campaigns before you try again.";
  showError(detail ?? (request.status >= 400 ? page.querySelector("main p")?.textContent : null) ?? connectionError);
  form.querySelector("fieldset").disabled = false;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const request = new XMLHttpRequest();
  request.upload.onprogress = ({ loaded, total }) => showProgress("Sending the file…", loaded / total);
  request.onprogress = () => {
    const { done, total } = parseLastLine(request);
    if (total) showProgress(`Checked ${done.toLocaleString()} of ${total.toLocaleString()} log entries…`, done / total);
  };
  request.onloadend = () => handleResponse(request);
  request.open("POST", form.action);
  request.send(new FormData(form));
  form.querySelector("fieldset").disabled = true;
  showProgress("Sending the file…");
});
