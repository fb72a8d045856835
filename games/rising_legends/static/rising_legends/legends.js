// Forward a click on the figure to that part's control, which keyboards and screen readers use directly.
document.addEventListener("click", ({ target }) => {
  if (target.matches(".body .figure path")) target.closest(".body").querySelector(`.part[data-part="${target.dataset.part}"]`).click();
});

// A humanoid always has the six usual parts. This uses the capture phase, because the click also removes the button.
document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-humanoid-part]")) target.form.elements["sheet.body"].value = "unusual";
}, true);

// A browser silently refuses to submit a form if it can't focus an invalid control. So reset a control that a
// choice has hidden, and open a collapsed section that holds one.
document.addEventListener("change", ({ target }) => {
  for (const control of target.form?.querySelectorAll(":is(.inside, .item-fields) input:invalid") ?? []) {
    if (getComputedStyle(control.closest(".inside") ?? control.parentElement).display === "none") control.value = control.defaultValue;
  }
});
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);

const findRows = (form, map) => [...form.querySelectorAll(`[data-map="${map}"]`)];

// Derive a new row's key from `name`, because the log and the API identify parts and items by key.
function updateRowKey(row, name) {
  const { map, key } = row.dataset;
  const form = row.closest("form");
  const baseKey = name.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("_") ?? "item";
  const isPathInUse = (path) => [...form.elements].some((control) => !row.contains(control) && `${control.name}.`.startsWith(path));
  let newKey = baseKey;
  // A Reduction's key is its damage type, so a suffix would change its meaning. The later row replaces the earlier.
  for (let suffix = 2; map !== "sheet.reductions" && isPathInUse(`${map}.${newKey}.`); suffix++) newKey = `${baseKey}_${suffix}`;
  for (const control of row.querySelectorAll("[name]")) control.name = control.name.replace(`${map}.${key}`, `${map}.${newKey}`);
  if (map === "sheet.items") for (const option of form.querySelectorAll("[data-shoots] option")) if (option.value === key) option.value = newKey;
  row.dataset.key = newKey;
}

// Add unsaved ammunition rows to a launcher's `select`, so that one submission can create both items.
function syncAmmunitionOptions(select) {
  for (const row of findRows(select.form, "sheet.items")) {
    const existingOption = [...select.options].find((option) => option.value === row.dataset.key);
    const name = row.querySelector("[data-name]").value;
    if (existingOption) existingOption.text = name;
    else if (row.querySelector("[data-kind]").value === "ammunition") select.add(new Option(name, row.dataset.key));
  }
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("[data-always-send][data-map] [data-name]")) updateRowKey(target.closest("[data-map]"), target.value);
  if (target.matches("[data-name], [data-kind]")) target.form.querySelectorAll("[data-shoots]").forEach(syncAmmunitionOptions);
});
