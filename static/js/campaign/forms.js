// Form behaviour: submitting only changed fields, and adding, removing and reordering rows.

export function isChanged(control) {
  if (control.type === "checkbox" || control.type === "radio") return control.checked !== control.defaultChecked;
  if (control.options) return control.selectedIndex !== Math.max(0, [...control.options].findIndex((option) => option.defaultSelected));
  return control.value !== control.defaultValue;
}

// <form data-changes-only> omits unchanged fields, so that concurrent edits to them are not overwritten.
document.addEventListener("htmx:configRequest", ({ detail: { elt, formData } }) => {
  if (!elt.matches("form[data-changes-only]")) return;
  const namedControls = [...elt.elements].filter((control) => control.name && !control.disabled);
  const controlsByName = new Map(namedControls.map(({ name }) => [name, []]));
  for (const control of namedControls) controlsByName.get(control.name).push(control);
  for (const [name, controls] of controlsByName) {
    if (!controls.some((control) => control.closest("[data-always-send]") || isChanged(control))) formData.delete(name);
    else if (!formData.has(name)) formData.set(name, name.endsWith("[]") ? "" : (controls[0].dataset.off ?? "false"));
  }
});

// <button data-add="#template"> inserts a row before the template, with a random key in place of __key__.
function addRow(template) {
  const key = `k${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
  template.insertAdjacentHTML("beforebegin", template.innerHTML.replaceAll("__key__", key));
  template.previousElementSibling.dataset.alwaysSend = "";
  template.previousElementSibling.querySelector("input:not([type=hidden]), select")?.focus();
}

// <button data-remove="sheet.charms.key"> replaces its [data-row] with an empty input, which deletes that key from the sheet.
function removeRow(button) {
  const row = button.closest("[data-row]");
  const removalInput = Object.assign(document.createElement("input"), { type: "hidden", name: button.dataset.remove });
  removalInput.dataset.alwaysSend = "";
  row.replaceWith(removalInput);
}

function moveRow(button) {
  const row = button.closest("li");
  // Move the sibling, not `row`, so that `button` keeps the focus.
  if (button.dataset.move === "up") row.previousElementSibling && row.after(row.previousElementSibling);
  else row.nextElementSibling && row.before(row.nextElementSibling);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (button?.matches("main form :is([data-add], [data-remove], [data-move])")) button.closest("form").dataset.rowsChanged = "";
  if (button?.dataset.add) addRow(document.querySelector(button.dataset.add));
  if (button?.dataset.remove) removeRow(button);
  if (button?.dataset.move) moveRow(button);
});
