// Shows the error of an htmx request beside its control, and removes it once it is out of date.

import { showErrorToast } from "./toast.js";

// Maps each error to the form, or else the control, whose request caused it.
const errorOwners = new WeakMap();
const getOwner = (source) => source.closest("form") ?? source;
const findErrors = () => [...document.querySelectorAll(".error-message:not([data-question-result] > *)")];

export function clearErrors() {
  for (const error of findErrors()) error.remove();
  for (const control of document.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
}

export function clearErrorsOf(source) {
  if (source.matches("[data-question-result]")) return;
  if (findErrors().some((error) => errorOwners.get(error) === getOwner(source))) clearErrors();
}

export function showError(source, error) {
  if (source.matches("[data-question-result]")) return source.replaceChildren(error);
  // A refresh removed `source`, because another member acted first.
  if (!source.isConnected) return showErrorToast(error);
  const form = source.closest("form");
  const container = source.closest("[data-error-container], .entry, form") ?? source.parentElement ?? document.querySelector("main");
  clearErrors();
  // The answer to an earlier submission would contradict the error.
  if (source === form) form.querySelector("[role=status][data-preserve]")?.replaceChildren();
  errorOwners.set(error, getOwner(source));
  ((container === form && form.querySelector("footer[data-error-container]")) || container).append(error);
  htmx.process(error);
  for (const name of error.dataset.fields?.split(" ") ?? []) {
    for (const control of form?.querySelectorAll(`[name="${CSS.escape(name)}"]`) ?? []) control.ariaInvalid = true;
  }
  error.scrollIntoView({ block: "nearest" });
}

export function createErrorElement(text) {
  return Object.assign(document.createElement("p"), { className: "error-message notice bad", role: "alert", textContent: text });
}

export const showMessageToast = (text) => showErrorToast(createErrorElement(text));

export function parseErrorResponse(xhr) {
  const page = new DOMParser().parseFromString(xhr.responseText, "text/html");
  const message = page.querySelector("main p")?.textContent ?? `The server answered ${xhr.status}. Try again.`;
  return page.querySelector(".error-message") ?? createErrorElement(message);
}
