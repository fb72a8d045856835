// The log page: filters that submit on change, and live updates of the entry list.

import { announceEntries } from "./campaign/notifications.js";
import { updateUnread } from "./campaign/unread.js";

const filters = document.getElementById("filters");
const searchResults = document.getElementById("search-results");

const extraFilters = filters.querySelector("details");
extraFilters.open = matchMedia("(width >= 50rem)").matches || [...extraFilters.querySelectorAll("[name]")].some(({ value }) => value);

// Submit on change only for a pointer: arrow keys fire `change` on a select for every option that they pass.
let isUsingPointer = false;
filters.addEventListener("pointerdown", () => (isUsingPointer = true));
filters.addEventListener("keydown", () => (isUsingPointer = false));
filters.addEventListener("change", ({ target }) => isUsingPointer && target.matches("select") && filters.requestSubmit());
filters.addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
});

const getEntryNumber = (entry) => Number(entry.id.replace("entry-", ""));

// Returns whether `entry` was added. An entry older than all loaded ones is skipped, since infinite scroll loads it.
function insertEntry(entry) {
  const next = [...searchResults.querySelectorAll(".entry")].find((other) => getEntryNumber(other) <= getEntryNumber(entry));
  const isLoaded = next?.id === entry.id;
  // An amended message is sent whatever the filters, and again until the log grows.
  const isAmended = entry.matches(".message") && getEntryNumber(entry) <= searchResults.dataset.head;
  if (isAmended && (!isLoaded || next.dataset.cacheKey === entry.dataset.cacheKey)) return false;
  if (isLoaded) next.replaceWith(entry);
  else if (next) next.before(entry);
  else if (!searchResults.querySelector(".load-more")) searchResults.append(entry);
  else return false;
  htmx.process(entry);
  return !isLoaded;
}

async function fetchUpdates() {
  const url = new URL(searchResults.dataset.updatesUrl, location.href);
  url.searchParams.set("after", searchResults.dataset.head);
  url.searchParams.set("as", new URLSearchParams(location.search).get("as") ?? "");
  const response = await fetch(url);
  if (response.redirected || response.status === 404) return location.reload();
  if (!response.ok) return;
  const [cursor, head] = ["Brink-Reached", "Brink-Head"].map((name) => Number(response.headers.get(name)));
  // The head decreases when a backup is restored.
  if (head < Number(searchResults.dataset.head)) return location.reload();
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const newEntries = [...page.querySelectorAll(".entry")].filter(insertEntry);
  if (newEntries.length) searchResults.parentElement.querySelector(".empty")?.remove();
  announceEntries(newEntries.reverse());
  updateUnread({ isArrival: true });
  searchResults.dataset.head = cursor;
  if (cursor < head) await fetchUpdates();
}

// Fetches run sequentially. A failed one needs no retry, since the stream sends an event when it reconnects.
let pendingFetch = Promise.resolve();
document.body.addEventListener("brink:changed", () => (pendingFetch = pendingFetch.then(fetchUpdates).catch(() => {})));
