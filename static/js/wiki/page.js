// A wiki page: saves a task when it is checked, and discards the draft that the editor has just saved.

import { discardSubmittedDraft } from "./drafts.js";

if (location.hash === "#saved") {
  discardSubmittedDraft();
  history.replaceState(null, "", location.pathname + location.search);
}

function setChecked(checkbox, checked) {
  // A live refresh skips a control that differs from its default.
  checkbox.checked = checkbox.defaultChecked = checked;
}

document.addEventListener("change", ({ target: checkbox }) => {
  if (!checkbox.matches(".wiki-page [data-line]")) return;
  const { checked } = checkbox;
  const { taskUrl, version } = checkbox.closest(".wiki-page").dataset;
  setChecked(checkbox, checked);
  checkbox.addEventListener("htmx:afterRequest", ({ detail }) => detail.xhr.status === 204 || setChecked(checkbox, !checked), { once: true });
  const values = { version, checked, line: checkbox.dataset.line, is_secret: !!checkbox.closest("[data-secret]") };
  // The error is shown by the `htmx:sendError` listener.
  htmx.ajax("POST", taskUrl, { source: checkbox, swap: "none", values }).catch(() => {});
});
