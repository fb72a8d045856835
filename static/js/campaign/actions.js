// Adds headers and parameters to action requests, and handles their responses.

import { getLastSeenEntry, isActionRequest } from "./action-queue.js";
import { refreshDialogHeader } from "./dialog.js";
import { clearErrors, clearErrorsOf, createErrorElement, parseErrorResponse, showError } from "./errors.js";
import { expandFragments, formatCacheKeys, getPageFragments } from "./fragment-cache.js";
import { discardLostAttempts, getOrCreateAttempt, keepLostAttempt } from "./idempotency.js";
import { getLiveUrl, receivePage, scheduleRefresh } from "./live.js";
import { isPreferenceEnabled } from "./preferences.js";

// Longer than the server's lock timeout, so that a busy database is reported as such.
const ACTION_TIMEOUT_MS = 20_000;

// Registered on the window, so that it runs after every other listener has modified formData.
addEventListener("htmx:configRequest", ({ detail }) => {
  const { elt, formData, headers, path } = detail;
  headers["X-CSRFToken"] = document.body.dataset.csrf;
  if (path.includes("/actions/")) detail.timeout = ACTION_TIMEOUT_MS;
  if (!isActionRequest(detail)) return;
  if (isPreferenceEnabled("real-dice")) formData.set("real_dice", "true");
  formData.delete("last_seen_entry");
  detail.attempt = getOrCreateAttempt(`${path}?${new URLSearchParams(formData)}`, getLastSeenEntry(elt));
  if (detail.attempt.lastSeenEntry !== undefined) formData.set("last_seen_entry", detail.attempt.lastSeenEntry);
  headers["Idempotency-Key"] = detail.attempt.key;
  if (!getLiveUrl()) return;
  // Ask for the page's refresh in the same response. See pages/page_updates.py.
  detail.fragments = getPageFragments();
  headers["Brink-Page"] = getLiveUrl();
  headers["Brink-Fragments"] = formatCacheKeys(detail.fragments);
});

// The action may or may not have run.
function handleLostResponse({ attempt, elt }, error) {
  showError(elt, error);
  if (!attempt) return;
  keepLostAttempt(attempt, elt, error);
  scheduleRefresh();
}

for (const eventType of ["htmx:sendError", "htmx:timeout"]) {
  document.addEventListener(eventType, ({ detail: { requestConfig } }) =>
    handleLostResponse(requestConfig, createErrorElement("The server can't be reached. Try again: it won't happen twice.")),
  );
}

function handleErrorResponse({ xhr, requestConfig }) {
  const error = parseErrorResponse(xhr);
  if (xhr.status >= 500) return handleLostResponse(requestConfig, error);
  showError(requestConfig.elt, error);
  if (error.dataset.code !== "stale") return;
  scheduleRefresh();
  if (requestConfig.elt.closest("#dialog")) refreshDialogHeader();
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const { xhr, requestConfig } = detail;
  const { elt } = requestConfig;
  if (xhr.responseURL.includes("/accounts/login/")) {
    detail.shouldSwap = false;
    return location.reload();
  }
  if (detail.isError) {
    // An error response is expected here, so htmx must not log it to the console.
    detail.isError = false;
    return handleErrorResponse(detail);
  }
  const revision = xhr.getResponseHeader("Brink-Revision");
  if (!revision) return clearErrorsOf(elt);
  const [entryHtml, pageUpdate] = detail.serverResponse.split("<!--page-->");
  // Remove the id, which the same entry has in the log.
  detail.serverResponse = entryHtml.replace(/ id="[^"]*"/, "");
  // The URL is in `detail`, because a live update may have changed `elt` since it sent the request.
  elt.dispatchEvent(new CustomEvent("brink:action-completed", { bubbles: true, detail: { url: xhr.responseURL } }));
  // Close the dialog only if it contains `elt`: another form may have opened while the request was pending.
  elt.closest("#dialog")?.close();
  clearErrors();
  discardLostAttempts();
  if (pageUpdate) receivePage(expandFragments(pageUpdate, requestConfig.fragments));
  else scheduleRefresh(Number(revision));
});
