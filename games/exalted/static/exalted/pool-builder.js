// The pool builder: selecting traits for a roll.

const TRAIT_FIELDS = ["attribute", "ability", "craft", "specialty"];

// Clicking a selected trait deselects it.
document.addEventListener("click", (event) => {
  const radio = event.target.closest(".trait")?.control;
  if (!radio || event.target === radio || !radio.checked) return;
  event.preventDefault();
  radio.checked = false;
  radio.dispatchEvent(new Event("input", { bubbles: true }));
});

// A Craft focus and an Ability are mutually exclusive. Selecting a specialty selects its Ability, and changing
// the Ability deselects the specialty.
function reconcileSelection(changedInput) {
  const getChecked = (name) => changedInput.form.querySelector(`[name="${name}"]:checked`);
  const uncheckRadio = (radio) => radio && (radio.checked = false);
  const getAbility = () => (getChecked("craft") ? "craft" : getChecked("ability")?.value);
  uncheckRadio(getChecked({ ability: "craft", craft: "ability" }[changedInput.name]));
  const specialty = getChecked("specialty");
  if (!specialty || specialty.dataset.ability === getAbility()) return;
  if (changedInput !== specialty) return uncheckRadio(specialty);
  uncheckRadio(getChecked("craft"));
  changedInput.form.elements.ability.value = specialty.dataset.ability;
}

// On a phone the result toast would cover the pool: clear it on input, and show the next one at the top.
const toast = document.getElementById("toast");

document.addEventListener("input", ({ target }) => {
  if (!target.closest(".trait")) return;
  reconcileSelection(target);
  toast.replaceChildren();
}, true);
document.addEventListener("brink:action-completed", () => {
  // Use the pool's position, not the event target: with physical dice the target is the dialog.
  const poolRect = document.querySelector(".builder .pool")?.getBoundingClientRect();
  toast.classList.toggle("above-the-pool", !!poolRect && poolRect.top < innerHeight && poolRect.bottom > innerHeight / 2);
});

// Skip the odds request if the pool is empty.
document.addEventListener("htmx:confirm", (event) => {
  const { elt } = event.detail;
  if (!elt.matches("[data-pool] .roll-preview")) return;
  const formData = new FormData(elt.closest("form"));
  if ([...TRAIT_FIELDS, "text"].some((name) => formData.get(name)?.trim())) return;
  event.preventDefault();
  elt.replaceChildren();
});

document.addEventListener("reset", ({ target }) => target.querySelector(".roll-preview")?.replaceChildren());

// Keep the selected traits for the next roll, but reset stunts and costs so that they are not repeated by accident.
document.addEventListener("brink:action-completed", ({ detail }) => {
  if (!detail.url.endsWith("/roll/")) return;
  for (const control of document.querySelectorAll("[data-reset-after-roll]")) {
    if (control.matches("[type=radio], [type=checkbox]")) control.checked = control.defaultChecked;
    else control.value = "";
  }
});
