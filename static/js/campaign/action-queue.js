// Turns each gesture into at most one action request, in order, based on the state that the user saw.

import { showMessageToast } from "./errors.js";
import { findEquivalentControl, getPageHead, waitForRefresh } from "./live.js";
import { DOUBLE_TAP_MS } from "./tap-shield.js";

const gesturesByControl = new WeakMap();
// The latest gesture for each combination of control and input.
const gesturesBySignature = new Map();
const deferredGestures = [];
const ownEntryNumbers = new Set();
let unsettledCount = 0;
let resumingGesture;

export const isActionRequest = ({ verb, path }) => verb === "post" && path.includes("/actions/");

function createGesture(control) {
  const formData = new FormData(control.closest("form") ?? undefined);
  const head = control.closest("[data-head]")?.dataset.head || getPageHead();
  return {
    control,
    signature: [control.id, control.getAttribute("hx-post"), control.getAttribute("hx-vals"), new URLSearchParams(formData)].join(" "),
    time: performance.now(),
    lastSeenEntry: head === undefined || control.matches("[data-repeatable]") ? undefined : Number(head),
  };
}

function isRepeat({ control, signature, time }) {
  const previous = gesturesBySignature.get(signature);
  return !control.matches("[data-repeatable]") && !!previous && (previous.isPending || time - previous.time < DOUBLE_TAP_MS);
}

// Returns the value of `last_seen_entry`. The user's own actions never make their next one stale.
export function getLastSeenEntry(control) {
  let number = gesturesByControl.get(control).lastSeenEntry;
  while (ownEntryNumbers.has(number + 1)) number++;
  return number;
}

document.addEventListener("htmx:confirm", (event) => {
  if (!isActionRequest(event.detail)) return;
  const { elt: control, issueRequest } = event.detail;
  if (resumingGesture) return gesturesByControl.set(control, resumingGesture);
  const gesture = createGesture(control);
  if (isRepeat(gesture)) return event.preventDefault();
  gesturesBySignature.set(gesture.signature, gesture);
  if (!unsettledCount || control.matches("[data-repeatable]")) return gesturesByControl.set(control, gesture);
  // The control's parameters may depend on the previous action's result, as a health box's number of levels does.
  event.preventDefault();
  deferredGestures.push(Object.assign(gesture, { issueRequest, isPending: true }));
});

function resumeGesture(gesture) {
  const control = findEquivalentControl(gesture.control);
  gesture.isPending = false;
  if (!control) return showMessageToast("Your previous action changed that first, so nothing more was done.");
  gesturesByControl.set(control, gesture);
  if (control === gesture.control) return gesture.issueRequest();
  resumingGesture = gesture;
  control.click();
  resumingGesture = null;
}

document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
  if (!isActionRequest(requestConfig)) return;
  const gesture = gesturesByControl.get(requestConfig.elt);
  gesture.isPending = true;
  unsettledCount++;
  xhr.addEventListener("loadend", async () => {
    const entryNumber = Number(xhr.getResponseHeader("Brink-Entry"));
    gesture.isPending = false;
    if (entryNumber) {
      ownEntryNumbers.add(entryNumber);
      await waitForRefresh();
    } else gesturesBySignature.delete(gesture.signature);
    unsettledCount--;
    while (!unsettledCount && deferredGestures.length) resumeGesture(deferredGestures.shift());
  });
});
