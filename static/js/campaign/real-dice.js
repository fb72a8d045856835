// The form for entering the faces of physical dice.

import { focusDialog } from "./dialog.js";

const MAX_PREVIOUS_ROLLS = 3;
const dialog = document.getElementById("dialog");
// Maps each dice form to the forms that preceded it in the dialog: the action's form and those of earlier rolls.
const formHistory = new WeakMap();

const getFacesInput = (form) => form.elements[form.dataset.field];
const parseFaces = (form) => getFacesInput(form).value.match(/\d+/g) ?? [];

function getValidationError(form) {
  const faces = parseFaces(form).map(Number);
  const sides = Number(form.dataset.sides);
  const invalidFace = faces.find((face) => face < 1 || face > sides);
  if (invalidFace === 0 && sides === 10) return "Type a die's 0 as 10.";
  if (invalidFace !== undefined) return `A d${sides} has no ${invalidFace}.${invalidFace > sides ? " Put a space after each face." : ""}`;
  const missingCount = form.dataset.count - faces.length;
  if (missingCount) return missingCount > 0 ? `${missingCount} more to go.` : `${-missingCount} too many.`;
  return "";
}

function validateForm(form) {
  const error = getValidationError(form);
  getFacesInput(form).setCustomValidity(error);
  form.querySelector("output").value = error || "That is all of them.";
}

// An action can need several rolls. Keep the previous forms, so that a typo can be corrected without starting again.
dialog.addEventListener("htmx:afterSwap", ({ detail: { target, requestConfig } }) => {
  const form = target === dialog && dialog.querySelector(".real-dice");
  const replacedForm = requestConfig.elt.closest("form");
  if (!form || !replacedForm || replacedForm.parentElement) return;
  const previousForms = [...(formHistory.get(replacedForm) ?? []), replacedForm];
  formHistory.set(form, previousForms);
  const rolls = previousForms.filter((previousForm) => previousForm.matches(".real-dice")).slice(-MAX_PREVIOUS_ROLLS);
  form.querySelector(".previous-rolls").textContent = rolls.map((roll) => `${roll.querySelector("header p").textContent} ${parseFaces(roll).join(", ")}`).join("\n");
  form.querySelector("[data-go-back]").hidden = false;
});

function showPreviousForm(form) {
  dialog.replaceChildren(formHistory.get(form).at(-1));
  htmx.process(dialog);
  focusDialog();
}

document.addEventListener("click", ({ target }) => {
  const form = target.closest(".real-dice");
  const face = target.dataset?.face;
  if (!form) return;
  if (target.matches("[data-go-back]")) return showPreviousForm(form);
  if (face !== undefined) {
    const faces = parseFaces(form);
    getFacesInput(form).value = (face ? [...faces, face] : faces.slice(0, -1)).join(" ");
  }
  validateForm(form);
});

document.addEventListener("input", ({ target }) => target.closest(".real-dice") && validateForm(target.form));

document.addEventListener("htmx:configRequest", ({ detail: { elt, formData } }) => {
  if (!elt.matches(".real-dice")) return;
  const { field, previousFaces } = elt.dataset;
  formData.set(field, formData.has("roll_the_rest") ? previousFaces : `${previousFaces} ${formData.get(field)}`.trim());
});
