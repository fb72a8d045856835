// The client's cache of page fragments, which the server then omits from a refresh. See pages/fragment_cache.py.

// Keeps a request's header within the size limits of proxies.
const MAX_LISTED_FRAGMENTS = 200;
const ENTRY_FRAGMENT_PATTERN = /<!--\[\w+-->(<li class="entry[^>]* id="([^"]+)" data-cache-key="([^"]+)"[^>]*>).*?<!--\]-->/gs;

export const parseFragments = (html) => new Map([...html.matchAll(/<!--\[(\w+)-->.*?<!--\]-->/gs)].map(([fragment, cacheKey]) => [cacheKey, fragment]));

const live = document.getElementById("live");
// Replaced and never modified, so that a pending request can keep the fragments that it listed.
let pageFragments = parseFragments(live?.innerHTML ?? "");

// Idiomorph matches any comment node with any other, so markers would make it move every entry and replay its animations.
export function removeFragmentMarkers(root) {
  const markers = document.createNodeIterator(root, NodeFilter.SHOW_COMMENT);
  for (let marker; (marker = markers.nextNode()); ) marker.remove();
}
if (live) removeFragmentMarkers(live);

export const getPageFragments = () => pageFragments;

export const formatCacheKeys = (fragments) => [...fragments.keys()].slice(0, MAX_LISTED_FRAGMENTS).join(" ") || "none";

// Returns null if `fragments` lacks one that `responseText` omits.
export function expandFragments(responseText, fragments) {
  let isComplete = true;
  const html = responseText.replace(/<!--=(\w+)-->/g, (placeholder, cacheKey) => fragments.get(cacheKey) ?? (isComplete = false));
  return isComplete ? html : null;
}

// The morph skips an entry whose data-cache-key is unchanged, so its content need not be parsed.
function omitUnchangedEntries(html) {
  return html.replace(ENTRY_FRAGMENT_PATTERN, (fragment, startTag, id, cacheKey) =>
    document.getElementById(id)?.dataset.cacheKey === cacheKey ? `${startTag}</li>` : fragment,
  );
}

// Parses an expanded refresh, which the caller must morph into the page at once.
export function parsePage(html) {
  pageFragments = parseFragments(html);
  return new DOMParser().parseFromString(omitUnchangedEntries(html), "text/html");
}
