// The end-story form: previews each character's Limit after the selected grants, and keeps its claims current.

function updateLimitPreview(row) {
  const granted = [...row.querySelectorAll(":checked")].reduce((sum, grant) => sum + Number(grant.value), 0);
  const output = row.querySelector("output");
  if (output) output.value = granted > row.dataset.allowance ? "too much" : Math.max(row.dataset.limit - granted, 0);
}

const updateLimitPreviews = () => document.querySelectorAll(".claim-review > li").forEach(updateLimitPreview);

for (const type of ["input", "htmx:afterSwap"]) document.addEventListener(type, updateLimitPreviews);

let latestRequestId = 0;

// The values that decide which choices the list offers.
const getSignature = (list) =>
  [...list.querySelectorAll("li, [type=hidden]")].map(({ name, dataset }) => [name, dataset.limit, dataset.allowance]).join();

// Adds the claims made since the form opened, and removes those decided elsewhere.
async function refreshClaims() {
  const list = document.querySelector(".claim-review");
  if (!list) return;
  const requestId = ++latestRequestId;
  const response = await fetch(list.dataset.formUrl, { headers: { "HX-Request": "true" } }).catch(() => null);
  if (!response?.ok) return;
  const newList = new DOMParser().parseFromString(await response.text(), "text/html").querySelector(".claim-review");
  if (!newList || requestId !== latestRequestId || getSignature(newList) === getSignature(list)) return;
  const choices = new FormData(list.closest("form"));
  const focusedName = document.activeElement.name;
  list.replaceChildren(...newList.children);
  // The form now shows this response's state, so it is not stale, unless it was opened in an earlier scene.
  if (newList.dataset.scene === list.dataset.scene) list.closest("dialog").dataset.head = response.headers.get("Brink-Head");
  // A new claim gets no default choice, so that a click already under way cannot grant it unseen.
  for (const radio of list.querySelectorAll("[type=radio]")) {
    radio.checked = !radio.disabled && choices.get(radio.name) === radio.value;
    if (radio.checked && radio.name === focusedName) radio.focus();
  }
  updateLimitPreviews();
}

document.body.addEventListener("brink:changed", refreshClaims);
