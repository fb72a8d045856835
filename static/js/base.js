// Behaviour shared by all pages, bound by attribute: <time datetime>, [data-copy], [data-confirm], [data-reveal], [data-check-all] and [data-dismiss].

import "./compatibility.js";

const timeFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const currentYearFormat = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
const dateFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const fullFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "full", timeStyle: "long" });

function localizeTime(time) {
  const date = new Date(time.dateTime);
  if (Number.isNaN(date.getTime())) return;
  const now = new Date();
  let format = dateFormat;
  if (date.getFullYear() === now.getFullYear()) format = currentYearFormat;
  if (date.toDateString() === now.toDateString()) format = timeFormat;
  const text = format.format(date);
  // Assigning unchanged text would trigger the MutationObserver in an infinite loop.
  if (time.textContent !== text) time.textContent = text;
  time.title = fullFormat.format(date);
}

function localizeTimes(node) {
  const element = node instanceof Element ? node : node.parentElement;
  if (element?.matches("time[datetime]")) localizeTime(element);
  else element?.querySelectorAll("time[datetime]").forEach(localizeTime);
}

localizeTimes(document.body);
new MutationObserver((mutations) => {
  for (const { type, target, addedNodes } of mutations) (type === "childList" ? addedNodes : [target]).forEach(localizeTimes);
}).observe(document.body, { subtree: true, childList: true, characterData: true, attributeFilter: ["datetime"] });

// navigator.clipboard is unavailable on a plain-HTTP LAN origin, but execCommand works everywhere.
function copyToClipboard(text, button) {
  const textarea = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "visually-hidden" });
  // Insert it next to `button`, since everything outside an open dialog is inert.
  button.after(textarea);
  textarea.select();
  const copied = document.execCommand("copy");
  textarea.remove();
  button.focus();
  return copied;
}

// <button data-copy="#id"> copies that element's value or text.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = document.querySelector(button.dataset.copy);
  const label = (button.dataset.label ??= button.textContent);
  button.ariaLive = "polite";
  button.textContent = copyToClipboard(source.value ?? source.textContent, button) ? "Copied" : "Could not copy";
  setTimeout(() => (button.textContent = label), 2000);
});

// data-confirm on a form or its submit button. The capture phase makes confirm() run before htmx sends the request.
document.addEventListener(
  "submit",
  (event) => {
    const message = event.submitter?.dataset.confirm ?? event.target.dataset.confirm;
    if (message && !confirm(message)) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  },
  { capture: true },
);

// Ignore a repeated submit of a non-htmx form: it would create two campaigns, or fail on a duplicate name.
const recentlySubmitted = new WeakSet();
addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (recentlySubmitted.has(form)) return event.preventDefault();
  recentlySubmitted.add(form);
  setTimeout(() => recentlySubmitted.delete(form), 3000);
});

// <input type="checkbox" data-reveal="#id"> toggles the visibility of that password input.
document.addEventListener("change", ({ target }) => {
  if (target.dataset.reveal) document.querySelector(target.dataset.reveal).type = target.checked ? "text" : "password";
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-check-all]")) return;
  for (const checkbox of target.closest("fieldset").querySelectorAll("[type=checkbox]")) checkbox.checked = true;
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("[data-dismiss]")) return;
  target.parentElement.remove();
  document.querySelector("main").focus({ preventScroll: true });
});

document.querySelector("[aria-invalid=true]")?.focus();

// Center the current tab, which on a phone may be outside the visible part of the tab bar.
for (const tab of document.querySelectorAll(".tabs > [aria-current]")) {
  const tabBar = tab.parentElement;
  tabBar.scrollLeft = tab.offsetLeft - tabBar.offsetLeft - (tabBar.clientWidth - tab.offsetWidth) / 2;
}
