// "View as" is the `as` query parameter, so that it is scoped to one tab. This adds it to the page's links, forms and htmx requests,
// and disables the controls that would change something.

const memberNumber = new URLSearchParams(location.search).get("as");

function addViewAsParam(href) {
  const url = new URL(href, location.href);
  const isCampaignUrl = url.origin === location.origin && /^\/(campaigns|characters)\//.test(url.pathname);
  if (isCampaignUrl && !url.searchParams.has("as")) url.searchParams.set("as", memberNumber);
  return url.href;
}

for (const eventType of ["click", "auxclick", "contextmenu"]) {
  addEventListener(eventType, ({ target }) => {
    const link = target.closest("a[href]");
    if (link) link.href = addViewAsParam(link.href);
  });
}

addEventListener("htmx:configRequest", ({ detail }) => (detail.path = addViewAsParam(detail.path)), { capture: true });

addEventListener("submit", ({ target: form, submitter }) => {
  if (submitter?.hasAttribute("formaction")) submitter.formAction = addViewAsParam(submitter.formAction);
  // A control named "action" shadows form.action.
  form.setAttribute("action", addViewAsParam(form.getAttribute("action") ?? ""));
});

// Submitting a GET form replaces the URL's query string.
addEventListener("formdata", ({ target, formData }) => target.method === "get" && formData.set("as", memberNumber));

// A shown page covers the tabs, and only the member can dismiss it. The class is outside #live, so a refresh keeps it.
addEventListener("click", ({ target }) => target.closest("[data-hide-shown-page]") && document.body.classList.add("hides-shown-page"));

// The controls stay in the page, so that it has the same layout as the member's.
const WRITE_CONTROL_SELECTOR = `:is(main, dialog) :is(
  :is(button, input)[hx-post], button[hx-get*="/actions/"], button[hx-get$="?edit"],
  form:is([hx-post], [method=post]) button:not([type=button], [type=reset])
):enabled`;

function disableWriteControls() {
  for (const control of document.querySelectorAll(WRITE_CONTROL_SELECTOR)) control.disabled = true;
}

disableWriteControls();
new MutationObserver(disableWriteControls).observe(document.body, { subtree: true, childList: true, attributeFilter: ["disabled"] });
