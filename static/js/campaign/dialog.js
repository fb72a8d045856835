// Opens #dialog when htmx swaps content into it.

import { isRendered } from "../compatibility.js";
import { isShieldActive } from "./tap-shield.js";

const dialog = document.getElementById("dialog");
let formUrl, isPointerDownOnBackdrop;

export function focusDialog() {
  // By default, Chromium would focus the scroll container of a long form.
  const controls = [...dialog.querySelectorAll(":enabled:not(fieldset), summary, a[href]")].filter(isRendered);
  (controls.find((control) => control.autofocus) ?? controls[0])?.focus();
  // Select a prefilled number so that typing replaces it: 4 must not become 41.
  dialog.querySelector("[type=number]:focus")?.select();
}

dialog.addEventListener("htmx:afterSwap", ({ detail }) => {
  if (detail.target !== dialog) return;
  // The head that the content is based on: that of the form's response, or of the action that needs typed faces.
  dialog.dataset.head = detail.xhr.getResponseHeader("Brink-Head") ?? detail.requestConfig.attempt?.lastSeenEntry ?? "";
  formUrl = detail.requestConfig.verb === "get" ? detail.xhr.responseURL : null;
  // The server's date can differ from the user's. valueAsDate reads UTC, so the offset is subtracted.
  for (const input of dialog.querySelectorAll("[data-default-today]")) input.valueAsDate = new Date(Date.now() - new Date().getTimezoneOffset() * 60_000);
  if (!dialog.open) dialog.showModal();
  focusDialog();
});

// After a stale submission, shows what the form would now act on, such as the next scene, and keeps its input.
export async function refreshDialogHeader() {
  const header = dialog.querySelector("header");
  if (!formUrl) return (dialog.dataset.head = "");
  const response = await fetch(formUrl).catch(() => null);
  const newHeader = response?.ok && new DOMParser().parseFromString(await response.text(), "text/html").querySelector("header");
  if (!newHeader || !header?.isConnected) return;
  header.replaceWith(newHeader);
  htmx.process(newHeader);
  dialog.dataset.head = response.headers.get("Brink-Head") ?? "";
}

function isOnBackdrop({ target, clientX, clientY }) {
  const { left, right, top, bottom } = dialog.getBoundingClientRect();
  return target === dialog && (clientX < left || clientX > right || clientY < top || clientY > bottom);
}

// Not `closedby`, which Safari lacks, and which would let a double tap close the dialog that it opened.
dialog.addEventListener("pointerdown", (event) => (isPointerDownOnBackdrop = isOnBackdrop(event) && !isShieldActive()));
dialog.addEventListener("click", (event) => isPointerDownOnBackdrop && isOnBackdrop(event) && dialog.close());
// A double tap must not take the focus from the form's first control either.
dialog.addEventListener("mousedown", (event) => isShieldActive() && event.preventDefault());

// `close` fires asynchronously, so the dialog may already have reopened with another form.
dialog.addEventListener("close", () => dialog.open || dialog.replaceChildren());

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-close]")) dialog.close();
  if (target.closest("[data-print]")) print();
});
