// Reorders the items of a list by their .sort-handle: by dragging it, or with Enter or Space and the arrow keys.
// The list changes only on the drop, so that a live refresh during a move conflicts with nothing.

import { getPageHead, scheduleRefresh } from "./live.js";

const DRAG_THRESHOLD_PX = 6;
const SCROLL_MARGIN_PX = 32;
const SCROLL_STEP_PX = 8;
const STEPS_BY_KEY = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1, Home: -Infinity, End: Infinity };

// {handle, item, target, head, pointerId}. `item` takes the index that `target` has.
let move = null;

const getItems = () => [...move.item.parentElement.children];

function announce(text) {
  // Outside an open modal dialog, a live region is inert.
  const container = move.item.closest("dialog") ?? document.body;
  let region = container.querySelector(":scope > .sort-status");
  if (!region) {
    region = container.appendChild(Object.assign(document.createElement("div"), { className: "sort-status visually-hidden" }));
    region.setAttribute("aria-live", "assertive");
  }
  region.textContent = text;
}

function clearMarks() {
  for (const element of document.querySelectorAll("[data-sort-state]")) delete element.dataset.sortState;
}

function setTarget(target) {
  const items = getItems();
  move.target = target;
  clearMarks();
  target.dataset.sortState = items.indexOf(target) < items.indexOf(move.item) ? "before" : "after";
  move.item.dataset.sortState = "moving";
}

const describePosition = () => `Position ${getItems().indexOf(move.target) + 1} of ${getItems().length}.`;

function startMove(handle, fields) {
  const item = handle.closest("li");
  move = { handle, item, target: item, head: getPageHead(), ...fields };
}

function cancelMove() {
  clearMarks();
  move = null;
}

function finishMove() {
  const { handle, item, target, head } = move;
  cancelMove();
  if (item === target || !item.isConnected || !target.isConnected) return;
  const isMovingEarlier = item.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_PRECEDING;
  target.insertAdjacentElement(isMovingEarlier ? "beforebegin" : "afterend", item);
  handle.focus({ preventScroll: true });
  const form = item.closest("form[data-submit-on-sort]");
  if (!form) return;
  // The move is stale if the order has changed since it began.
  form.dataset.head = head;
  form.requestSubmit();
}

// Restore the server's order after a refused move.
document.addEventListener("htmx:afterRequest", ({ detail: { elt, xhr } }) => {
  if (elt.matches("[data-submit-on-sort]") && !xhr.getResponseHeader("Brink-Entry")) scheduleRefresh();
});

function findNearestItem({ x, y }) {
  const distances = getItems().map((item) => {
    const { left, right, top, bottom } = item.getBoundingClientRect();
    return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
  });
  return getItems()[distances.indexOf(Math.min(...distances))];
}

// Runs on every frame of a drag, so that a long list keeps scrolling while the pointer rests at its edge.
function trackPointer(drag) {
  if (move !== drag) return;
  if (!drag.item.isConnected) return cancelMove();
  const list = drag.item.parentElement;
  const { top, bottom } = list.getBoundingClientRect();
  if (drag.point.y < top + SCROLL_MARGIN_PX) list.scrollTop -= SCROLL_STEP_PX;
  if (drag.point.y > bottom - SCROLL_MARGIN_PX) list.scrollTop += SCROLL_STEP_PX;
  setTarget(findNearestItem(drag.point));
  requestAnimationFrame(() => trackPointer(drag));
}

document.addEventListener("pointerdown", ({ target, button, isPrimary, pointerId, clientX: x, clientY: y }) => {
  if (!target.matches(".sort-handle") || button !== 0 || !isPrimary) return;
  target.setPointerCapture(pointerId);
  startMove(target, { pointerId, origin: { x, y } });
});

document.addEventListener("pointermove", ({ pointerId, clientX: x, clientY: y }) => {
  if (move?.pointerId !== pointerId) return;
  const isDragging = !!move.point;
  if (!isDragging && Math.hypot(x - move.origin.x, y - move.origin.y) < DRAG_THRESHOLD_PX) return;
  move.point = { x, y };
  if (!isDragging) trackPointer(move);
});

document.addEventListener("pointerup", ({ pointerId }) => {
  if (move?.pointerId !== pointerId) return;
  if (move.point && move.item.isConnected) move.target = findNearestItem(move.point);
  finishMove();
});

document.addEventListener("pointercancel", ({ pointerId }) => move?.pointerId === pointerId && cancelMove());

document.addEventListener("click", ({ target, detail: clickCount }) => {
  // clickCount is 0 for a keyboard.
  if (!target.matches(".sort-handle") || clickCount) return;
  if (move) {
    announce(`Dropped. ${describePosition()}`);
    return finishMove();
  }
  startMove(target);
  setTarget(move.item);
  announce(`${describePosition()} Move with the arrow keys, drop with Enter, cancel with Escape.`);
});

document.addEventListener("keydown", (event) => {
  if (!move) return;
  if (!move.item.isConnected) return cancelMove();
  if (event.key === "Escape") {
    // Keep the dialog open.
    event.preventDefault();
    announce("Cancelled.");
    cancelMove();
  } else if (event.key in STEPS_BY_KEY && !move.origin) {
    event.preventDefault();
    const items = getItems();
    setTarget(items[Math.min(Math.max(items.indexOf(move.target) + STEPS_BY_KEY[event.key], 0), items.length - 1)]);
    move.target.scrollIntoView({ block: "nearest" });
    announce(describePosition());
  }
});

document.addEventListener("focusout", ({ target }) => move?.handle === target && !move.origin && cancelMove());

// A refresh removes the marks.
document.body.addEventListener("brink:changed", () => {
  if (move && !move.origin) move.item.isConnected && move.target.isConnected ? setTarget(move.target) : cancelMove();
});
