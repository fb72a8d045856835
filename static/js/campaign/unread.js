// Shows the unread count on the Log tab, marks unread messages, and moves the read marker once the log is in view.

const preferences = document.getElementById("preferences");
const { campaign, csrf } = document.body.dataset;
const markerUrl = `/campaigns/${campaign}/log/read/`;
const isViewingAs = !!new URLSearchParams(location.search).get("as");
const list = document.querySelector("#entries, [data-marks-read]");
const badge = Object.assign(document.createElement("span"), { className: "unread-count", role: "img" });
let lastReadEntry = 0;
let isListInView = false;

function showCount(count) {
  if (!count) return badge.remove();
  Object.assign(badge, { textContent: count > 99 ? "99+" : count, ariaLabel: `${count} unread` });
  document.querySelector(`nav[aria-label=Campaign] a[href^="/campaigns/${campaign}/log/"]`)?.append(badge);
}

async function moveReadMarker(number) {
  const body = new URLSearchParams({ last_read_entry: number });
  // After a failure the messages stay unread, and the next change retries.
  const response = await fetch(markerUrl, { method: "POST", headers: { "X-CSRFToken": csrf }, body, keepalive: true }).catch(() => null);
  if (!response?.ok) return;
  lastReadEntry = Math.max(lastReadEntry, number);
  showCount(0);
}

// With `isArrival`, messages that arrive while the log is in view are not marked.
export function updateUnread({ isArrival = false } = {}) {
  const count = Number(preferences.dataset.unread);
  lastReadEntry = Math.max(lastReadEntry, Number(preferences.dataset.lastRead));
  const messages = [...(list?.querySelectorAll(".message:not(.own, .erased)") ?? [])].filter(({ dataset }) => dataset.number > lastReadEntry);
  // The short log must not mark older messages as read, since it does not list them.
  const isComplete = messages.length >= count || list?.matches("[data-marks-read]");
  const isReading = isListInView && !document.hidden && !isViewingAs && !document.querySelector("#show-rolls:checked") && isComplete;
  if (!(isReading && isArrival)) for (const message of messages) message.classList.add("unread");
  if (!isReading) showCount(count);
  else if (messages.length) moveReadMarker(Number(messages[0].dataset.number));
  else showCount(0);
}

// A page without #live gets no new count with a refresh. location.search may contain the `as` parameter.
async function fetchUnreadCount() {
  const response = await fetch(`${markerUrl}${location.search}`);
  if (!response.ok || response.redirected) return;
  preferences.dataset.unread = (await response.json()).unread;
  updateUnread({ isArrival: true });
}
if (!document.getElementById("live")) document.body.addEventListener("brink:changed", () => fetchUnreadCount().catch(() => {}));

if (list) {
  new IntersectionObserver((changes) => {
    isListInView = changes.at(-1).isIntersecting;
    if (isListInView) updateUnread();
  }, { rootMargin: "0px 0px -20% 0px" }).observe(list);
}
document.addEventListener("visibilitychange", () => document.hidden || updateUnread());
document.addEventListener("change", ({ target }) => target.closest(".entry-kinds") && updateUnread());
updateUnread();
