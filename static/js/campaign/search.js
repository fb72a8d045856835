// The search shortcuts, "/" and Ctrl+K, and the arrow keys among search results.

function isSearchShortcut({ key, ctrlKey, metaKey, altKey, target }) {
  if (key === "k") return (ctrlKey || metaKey) && !altKey;
  return key === "/" && !ctrlKey && !metaKey && !target.closest("input, textarea, select");
}

function moveFocus(event) {
  const container = event.target.closest("[role=search], .search-results")?.parentElement;
  const controls = [...(container?.querySelectorAll("[data-search-input], .search-results a") ?? [])];
  const next = controls[controls.indexOf(event.target) + (event.key === "ArrowDown" ? 1 : -1)];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

document.addEventListener("keydown", (event) => {
  if (["ArrowDown", "ArrowUp"].includes(event.key)) return moveFocus(event);
  if (!isSearchShortcut(event)) return;
  const searchInput = document.querySelector("[data-search-input]");
  // Opening the search would replace the dialog's form.
  if (!searchInput && document.querySelector("dialog[open]")) return;
  event.preventDefault();
  if (searchInput) searchInput.focus();
  else document.getElementById("search-button").click();
});

// Few visits edit text, so completion is loaded when it is first needed.
function loadCompletion() {
  if (document.activeElement.matches("[data-markdown]")) import("../wiki/completion.js");
}
document.addEventListener("focusin", loadCompletion);
loadCompletion();
