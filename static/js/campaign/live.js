// Synchronizes #live with the server, preserving focus, unsaved input and open <details>.

import { isChanged } from "./forms.js";
import { expandFragments, formatCacheKeys, getPageFragments, parsePage, removeFragmentMarkers } from "./fragment-cache.js";
import { announceEntries, showAlertCount } from "./notifications.js";
import { subscribeToChanges } from "./stream.js";
import { showEntryToast } from "./toast.js";
import { updateUnread } from "./unread.js";
import { renderPreferences } from "./preferences.js";

const RETRY_MS = 2000;
const TIMEOUT_MS = 20000;
const live = document.getElementById("live");
const preferences = document.getElementById("preferences");
const offlineNotice = document.getElementById("offline");
let activeRefresh = Promise.resolve();
let queuedRefresh, targetRevision, retryTimer, receivedPage;

const dispatchChangeEvent = () => document.body.dispatchEvent(new Event("brink:changed"));

// The number of the latest entry that the page reflects. Undefined on a page that does not refresh.
export const getPageHead = () => live?.dataset.head;

// The URL that the server renders to refresh the page. Null on a page that does not refresh.
export const getLiveUrl = () => live && location.pathname + location.search;

const morphCallbacks = {
  beforeNodeMorphed(oldNode, newNode) {
    // The native comparison is much faster than a morph, and most of a page is unchanged.
    if (oldNode.isEqualNode(newNode)) return false;
    if (!oldNode.dataset) return true;
    // The client owns the content of a data-preserve element. An equal data-cache-key means equal content.
    if ("preserve" in oldNode.dataset) return !("preserve" in newNode.dataset);
    if (oldNode.dataset.cacheKey) return oldNode.dataset.cacheKey !== newNode.dataset.cacheKey;
    return !(oldNode.matches("input, select, textarea") && oldNode.name === newNode.name && isChanged(oldNode));
  },
  beforeNodeRemoved: (node) => !node.classList?.contains("error-message"),
  beforeAttributeUpdated: (name) => !["open", "tabindex"].includes(name),
};

const getRequestKey = (control) => ["hx-post", "hx-get", "hx-vals"].map((name) => control.getAttribute(name)).join("").replace(/\W+/g, "-");

// htmx reads an element's URL only once. Ids derived from the request stop Idiomorph from reusing it for another request.
function assignControlIds(root) {
  const counts = new Map();
  for (const control of root.querySelectorAll(":is([hx-post], [hx-get]):not([id], .entry *)")) {
    const requestKey = getRequestKey(control);
    counts.set(requestKey, (counts.get(requestKey) ?? 0) + 1);
    control.id = `${requestKey}-${counts.get(requestKey)}`;
  }
}

// Returns `control`, or if a refresh has removed it, a button with the same meaning. Null if there is none.
export function findEquivalentControl(control) {
  if (control.isConnected) return control;
  const requestKey = getRequestKey(control);
  const equivalent = document.getElementById(control.id.startsWith(requestKey) ? `${requestKey}-1` : control.id);
  return equivalent?.matches("button") ? equivalent : null;
}

// The role decides the tabs and the controls outside #live, which no refresh updates.
function reloadIfRoleChanged(role) {
  if (role !== document.body.dataset.role) location.reload();
}

const isAccessLost = (response) => response.redirected || [403, 404].includes(response.status);

async function fetchPage() {
  const fragments = getPageFragments();
  const response = await fetch(location.href, { headers: { "Brink-Refresh": formatCacheKeys(fragments) }, signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (isAccessLost(response)) location.reload();
  else if (response.ok) return expandFragments(await response.text(), fragments);
}

// Idiomorph never skips the focused element or its ancestors. If `page` lacks one, everything after it would be rebuilt
// above it, and scroll anchoring would follow it to the end of the page.
function blurRemovedControl(page) {
  const { activeElement } = document;
  if (!live.contains(activeElement)) return;
  const ancestors = [...live.querySelectorAll("[id]:not([data-preserve] *)")].filter((element) => element.contains(activeElement));
  // A text input that only moves keeps the focus.
  const checked = activeElement.matches("button") ? ancestors : ancestors.slice(-1);
  if (checked.some(({ id }) => !page.getElementById(id))) activeElement.blur();
}

function morphPage(html) {
  const page = parsePage(html);
  const existingIds = new Set([...live.querySelectorAll(".entry")].map((entry) => entry.id));
  removeFragmentMarkers(page);
  assignControlIds(page);
  blurRemovedControl(page);
  for (const element of [live, preferences]) Idiomorph.morph(element, page.getElementById(element.id), { callbacks: morphCallbacks });
  htmx.process(live);
  reloadIfRoleChanged(preferences.dataset.role);
  renderPreferences();
  showAlertCount(Number(preferences.dataset.alerts));
  const newEntries = [...live.querySelectorAll(".entry")].filter((entry) => !existingIds.has(entry.id));
  // Scroll to the newest entry: a wide screen shows no toast, so the result is visible only in the log.
  if (newEntries.length) live.querySelector("#entries:not(:hover, :focus-within)")?.scrollTo(0, 0);
  showEntryToast(newEntries);
  announceEntries(newEntries);
  updateUnread({ isArrival: true });
  dispatchChangeEvent();
}

// A page without #live updates only its alert count. After a failure, the next stream event retries.
async function refreshAlerts() {
  // location.search may contain the `as` parameter.
  const response = await fetch(`/campaigns/${document.body.dataset.campaign}/alerts/${location.search}`, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  if (isAccessLost(response)) return location.reload();
  if (!response.ok) return;
  reloadIfRoleChanged(response.headers.get("Brink-Role"));
  showAlertCount((await response.json()).alerts);
}

async function refreshPage() {
  if (!live) return refreshAlerts().catch(() => {});
  const { html, revision } = receivedPage ?? {};
  receivedPage = null;
  if (revision > Number(live.dataset.revision)) morphPage(html);
  if (targetRevision === Number(live.dataset.revision)) return;
  const page = await fetchPage().catch(() => null);
  offlineNotice.hidden = !!page;
  clearTimeout(retryTimer);
  if (page) morphPage(page);
  else retryTimer = setTimeout(() => scheduleRefresh(targetRevision), RETRY_MS);
}

// Runs one refresh at a time. All calls during a refresh are coalesced into a single further one.
export function scheduleRefresh(revision) {
  if (!live) dispatchChangeEvent();
  targetRevision = revision;
  queuedRefresh ??= activeRefresh.then(() => {
    queuedRefresh = null;
    activeRefresh = refreshPage().catch(reportError);
    return activeRefresh;
  });
}

// `html` is a refresh from an action's response or from the stream. The two can arrive in either order.
export function receivePage(html) {
  const revision = Number(html.match(/ id="live"[^>]* data-revision="(\d+)"/)[1]);
  if (revision <= Math.max(live.dataset.revision, receivedPage?.revision ?? 0)) return;
  receivedPage = { html, revision };
  scheduleRefresh(revision);
}

export const waitForRefresh = () => queuedRefresh ?? activeRefresh;

if (live) assignControlIds(live);
showAlertCount(Number(preferences.dataset.alerts));
subscribeToChanges({
  pageUrl: getLiveUrl(),
  onPage: receivePage,
  onRevision(revision) {
    offlineNotice.hidden = true;
    scheduleRefresh(revision);
  },
  onDisconnect() {
    offlineNotice.hidden = false;
    // The fetch distinguishes a network failure from a revoked membership.
    if (live) scheduleRefresh();
  },
});
