// Asks before the user leaves a page that has unsaved changes to a sheet, or unsaved text.

import { isChanged } from "./forms.js";

let isSaved = false;

function hasUnsavedChanges() {
  if (isSaved) return false;
  const controls = document.querySelectorAll("form:has(.save-bar) :is(input, select)[name], form textarea");
  return !!document.querySelector("form[data-rows-changed]") || [...controls].some(isChanged);
}

// A successful save navigates, by a redirect or by a plain form submission.
document.addEventListener("htmx:beforeOnLoad", ({ detail: { xhr } }) => (isSaved = !!xhr.getResponseHeader("HX-Redirect") || isSaved));
addEventListener("submit", ({ target, defaultPrevented }) => (isSaved = !defaultPrevented && !!target.closest("main")));
addEventListener("pageshow", () => (isSaved = false));

addEventListener("beforeunload", (event) => {
  if (hasUnsavedChanges()) event.preventDefault();
});

// Safari on iOS never fires `beforeunload`, so ask when a link is followed.
if (!("onbeforeunload" in window)) {
  document.addEventListener("click", (event) => {
    const link = event.target.closest('a[href]:not([href^="#"], [target], [download])');
    if (link && hasUnsavedChanges() && !confirm("Leave this page? Your changes have not been saved.")) event.preventDefault();
  });
}
