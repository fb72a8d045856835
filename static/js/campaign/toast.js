// A toast for when the log is off screen. It shows the user's last action, or the latest entry that affects the page's character.

import { announceEntries, isAnnounced } from "./notifications.js";

const TOAST_DURATION_MS = 7000;
const toast = document.getElementById("toast");
let dismissTimer;

function scheduleDismissal() {
  clearTimeout(dismissTimer);
  dismissTimer = setTimeout(() => (isInUse() ? scheduleDismissal() : toast.replaceChildren()), TOAST_DURATION_MS);
}

const isInUse = () => toast.matches(":focus-within, :has([open], .error-message)");

// `entries` is ordered newest first.
export function showEntryToast(entries) {
  const character = document.querySelector("[data-character]")?.dataset.character;
  const latestEntry = entries.find((entry) => entry.dataset.affectedCharacters.split(" ").includes(character));
  if (!latestEntry || isAnnounced(latestEntry) || isInUse()) return;
  const copy = latestEntry.cloneNode(true);
  copy.removeAttribute("id");
  toast.replaceChildren(copy);
  htmx.process(toast);
  scheduleDismissal();
}

export function showErrorToast(error) {
  toast.replaceChildren(document.createElement("li"));
  toast.firstChild.append(error);
  htmx.process(toast);
}

toast.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target !== toast) return;
  announceEntries([...toast.children]);
  scheduleDismissal();
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && toast.replaceChildren());
toast.addEventListener("click", ({ target }) => target.closest("a, button, details") || toast.replaceChildren());
