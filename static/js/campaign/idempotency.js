// Idempotency keys. A request that got no response keeps its key while the page invites a retry, and no longer:
// a later use of the same control is deliberate, and must not return the old entry.

import { getPageHead } from "./live.js";

const RETRY_WINDOW_MS = 30_000;
// Attempts that got no response, by path and form data.
const lostAttempts = new Map();

// `lastSeenEntry` is part of the request's body, so a retry must repeat it.
export function getOrCreateAttempt(requestKey, lastSeenEntry) {
  const lostAttempt = lostAttempts.get(requestKey);
  lostAttempts.delete(requestKey);
  clearTimeout(lostAttempt?.expiryTimer);
  // crypto.randomUUID is unavailable on a plain-HTTP LAN origin.
  const attempt = lostAttempt ?? { requestKey, lastSeenEntry, key: crypto.getRandomValues(new Uint32Array(4)).join("-") };
  return { ...attempt, head: Number(getPageHead()), expiryTimer: undefined };
}

// `error` is the message that invites the retry.
export function keepLostAttempt(attempt, control, error) {
  lostAttempts.set(attempt.requestKey, Object.assign(attempt, { control, error }));
}

function discardAttempt(attempt) {
  clearTimeout(attempt.expiryTimer);
  attempt.error.remove();
  lostAttempts.delete(attempt.requestKey);
}

export const discardLostAttempts = () => lostAttempts.forEach(discardAttempt);

// After a refresh, the log shows whether a lost request took effect.
document.body.addEventListener("brink:changed", () => {
  for (const attempt of lostAttempts.values()) {
    // Submitting a dialog that is still open, or a page that does not refresh, is always a retry.
    if (attempt.control.closest("#dialog[open]") || Number.isNaN(attempt.head)) continue;
    if (getPageHead() > attempt.head + 1) discardAttempt(attempt);
    else attempt.expiryTimer ??= setTimeout(discardAttempt, RETRY_WINDOW_MS, attempt);
  }
});
