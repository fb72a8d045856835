// Absorbs the second tap of a double tap, which would otherwise hit whichever control has moved under the pointer.

export const DOUBLE_TAP_MS = 500;
const SHIELDED_SELECTOR = "button:is([hx-post], [hx-get], [data-close], [data-remove]), form[hx-post] button:not([type=button])";

const shield = Object.assign(document.createElement("div"), { id: "tap-shield" });
// Cancelling mousedown leaves the focus where it is.
shield.addEventListener("mousedown", (event) => event.preventDefault());
let removalTimer;

export const isShieldActive = () => shield.isConnected;

function coverElement(element) {
  const { left, top, width, height } = element.getBoundingClientRect();
  for (const [name, value] of Object.entries({ left, top, width, height })) shield.style[name] = `${value}px`;
  document.body.append(shield);
  clearTimeout(removalTimer);
  removalTimer = setTimeout(() => shield.remove(), DOUBLE_TAP_MS);
}

addEventListener(
  "click",
  ({ target, detail: clickCount }) => {
    const button = target.closest(SHIELDED_SELECTOR);
    // clickCount is 0 for a keyboard or a script.
    if (button && clickCount && !button.matches("[data-repeatable]")) coverElement(button);
  },
  { capture: true },
);
