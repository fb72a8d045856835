// Suggests pages and characters after "[[" in any <textarea data-markdown> or <input data-markdown>.

import { setPopoverOpen } from "../compatibility.js";

const DEBOUNCE_MS = 100;
const OPEN_LINK = /(?<!!)\[\[([^[\]|\n]{0,100})$/;
const KIND_LABELS = { wiki: "Page", character: "Character" };

const list = Object.assign(document.createElement("ul"), { id: "link-suggestions", className: "card link-suggestions", popover: "manual", role: "listbox", ariaLabel: "Links" });
let field, debounceTimer, activeRequest;

const getTypedName = (control) => control.value.slice(0, control.selectionStart).slice(-102).match(OPEN_LINK)?.[1];

function closeList() {
  clearTimeout(debounceTimer);
  activeRequest?.abort();
  list.remove();
  for (const name of ["aria-controls", "aria-activedescendant"]) field?.removeAttribute(name);
}

function selectOption(option) {
  for (const item of list.children) item.ariaSelected = String(item === option);
  field.setAttribute("aria-activedescendant", option.id);
  option.scrollIntoView({ block: "nearest" });
}

function createOption({ kind, target }, index) {
  const option = Object.assign(document.createElement("li"), { id: `link-suggestion-${index}`, role: "option", textContent: target });
  option.dataset.target = target;
  option.append(Object.assign(document.createElement("span"), { className: "hint", textContent: KIND_LABELS[kind] }));
  return option;
}

// A text control has no API for its caret's position, so measure an invisible copy of the text before it.
function measureCaret() {
  const style = getComputedStyle(field);
  const copy = Object.assign(document.createElement("div"), { textContent: field.value.slice(0, field.selectionStart) });
  for (const name of ["font", "lineHeight", "padding", "letterSpacing"]) copy.style[name] = style[name];
  Object.assign(copy.style, { position: "fixed", visibility: "hidden", whiteSpace: "pre-wrap", overflowWrap: "break-word", width: `${field.clientWidth}px` });
  const marker = copy.appendChild(Object.assign(document.createElement("span"), { textContent: "." }));
  document.body.append(copy);
  const box = field.getBoundingClientRect();
  const top = Math.min(box.top + marker.offsetTop - field.scrollTop, box.bottom - marker.offsetHeight);
  const caret = { left: box.left + marker.offsetLeft, top, bottom: top + marker.offsetHeight };
  copy.remove();
  return caret;
}

function openList(suggestions) {
  list.replaceChildren(...suggestions.map(createOption));
  // Everything outside an open dialog is inert.
  (field.closest("dialog") ?? document.querySelector("main")).append(list);
  setPopoverOpen(list, true);
  const caret = measureCaret();
  const fitsBelow = caret.bottom + list.offsetHeight < visualViewport.offsetTop + visualViewport.height;
  list.style.top = `${fitsBelow ? caret.bottom + 4 : Math.max(caret.top - list.offsetHeight - 4, 0)}px`;
  list.style.left = `${Math.max(Math.min(caret.left, innerWidth - list.offsetWidth - 8), 0)}px`;
  field.setAttribute("aria-controls", list.id);
  selectOption(list.firstChild);
}

async function fetchSuggestions(typedName) {
  activeRequest = new AbortController();
  const url = `/campaigns/${document.body.dataset.campaign}/wiki/complete/?${new URLSearchParams({ q: typedName })}`;
  // After a failure or an expired login there are no suggestions, and the name can still be typed.
  const body = await fetch(url, { signal: activeRequest.signal }).then((response) => response.json()).catch(() => null);
  if (body?.results?.length && getTypedName(field) === typedName) openList(body.results);
}

function insertLink(option) {
  const typedName = getTypedName(field);
  closeList();
  if (typedName === undefined) return;
  const end = field.selectionStart;
  field.setSelectionRange(end - typedName.length, end + (field.value.startsWith("]]", end) ? 2 : 0));
  // Unlike setRangeText, this keeps the undo history and fires `input`.
  document.execCommand("insertText", false, `${option.dataset.target}]]`);
}

function updateList(control) {
  closeList();
  if (!control.matches("[data-markdown]")) return;
  field = control;
  const typedName = getTypedName(field);
  if (typedName !== undefined) debounceTimer = setTimeout(fetchSuggestions, DEBOUNCE_MS, typedName);
}

document.addEventListener("input", ({ target }) => updateList(target));
document.addEventListener("focusout", closeList);
addEventListener(
  "keydown",
  (event) => {
    if (!list.isConnected || event.isComposing) return;
    const selected = list.querySelector("[aria-selected=true]");
    if (event.key === "ArrowDown") selectOption(selected.nextSibling ?? list.firstChild);
    else if (event.key === "ArrowUp") selectOption(selected.previousSibling ?? list.lastChild);
    else if (["Enter", "Tab"].includes(event.key)) insertLink(selected);
    else if (event.key === "Escape") closeList();
    else return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
// Cancelling mousedown leaves the focus in the field.
list.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", ({ target }) => target.closest("li") && insertLink(target.closest("li")));

// "[[" may have been typed while this module was loading.
updateList(document.activeElement);
