// When the focused control is removed, hidden or disabled, moves the focus to its nearest visible container.
// Never to another button, where a repeated Enter would run an action.

import { isRendered } from "../compatibility.js";

const CONTAINER_SELECTOR = "dialog, li, article, section, form, main";
const dialog = document.getElementById("dialog");
// The last focused element and its ancestors, tracked separately for the page and for the dialog.
let pageFocusPath = [];
let dialogFocusPath = [];

document.addEventListener("focusin", (event) => {
  const focusPath = event.composedPath().filter((node) => node instanceof Element);
  if (focusPath.includes(dialog)) dialogFocusPath = focusPath;
  else pageFocusPath = focusPath;
});

const isFocusable = (element) => isRendered(element) && !element.disabled;

new MutationObserver(() => {
  const focusPath = dialog.open ? dialogFocusPath : pageFocusPath;
  const { activeElement, body } = document;
  if (!focusPath.length || (activeElement !== body && isFocusable(activeElement)) || isFocusable(focusPath[0])) return;
  const container = focusPath.find((element) => element.matches(CONTAINER_SELECTOR) && isFocusable(element)) ?? document.querySelector("main");
  container.tabIndex = -1;
  container.focus({ preventScroll: true });
}).observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled", "hidden", "open"] });
