// Substitutes for the DOM features that Safari 16.4 lacks.

export const isRendered = (element) => element.getClientRects().length > 0 && !element.closest("details:not([open]) > :not(summary)");

const supportsPopovers = "togglePopover" in HTMLElement.prototype;

// Without the Popover API, base.css shows a [popover] only while it has the class `popover-open`.
export function setPopoverOpen(popover, isOpen) {
  if (supportsPopovers) popover.togglePopover(isOpen);
  else popover.classList.toggle("popover-open", isOpen);
}

if (!supportsPopovers) {
  document.addEventListener("click", ({ target }) => {
    for (const button of document.querySelectorAll("[popovertarget]")) {
      const popover = document.getElementById(button.getAttribute("popovertarget"));
      if (!popover.contains(target)) setPopoverOpen(popover, button.contains(target) && !popover.matches(".popover-open"));
    }
  });
}
