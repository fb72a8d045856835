// Setting Virtues, Willpower and the Flaw.

document.addEventListener("input", ({ target: { name, value, form }, target }) => {
  const suggestionSection = target.closest("[data-suggest-willpower]");
  if (suggestionSection && name === "sheet.willpower") delete suggestionSection.dataset.suggestWillpower;
  else if (suggestionSection) {
    const virtues = [...suggestionSection.querySelectorAll('[name^="sheet.virtues."]:checked')].map((dot) => Number(dot.value));
    const [highest, secondHighest] = virtues.sort((a, b) => b - a);
    form.elements["sheet.willpower"].value = Math.min(highest + secondHighest, 10);
  }
  if (name === "sheet.flaw.name") {
    const flawOption = [...target.list.options].find((flaw) => flaw.value.toLowerCase() === value.trim().toLowerCase());
    if (flawOption) form.elements["sheet.flaw.virtue"].value = flawOption.dataset.virtue;
  }
});

// Map form field names to the `limit-curve` parameters: `sheet.virtues.valor` becomes `valor`.
document.addEventListener("htmx:configRequest", ({ detail: { elt, formData } }) => {
  if (elt.id !== "temperament") return;
  for (const [name, value] of [...formData]) {
    formData.delete(name);
    if (/^sheet\.(virtues\.\w+|willpower|limit)$/.test(name)) formData.set(name.split(".").pop(), value);
  }
  if (elt.parentElement.dataset.limit) formData.set("limit", elt.parentElement.dataset.limit);
});
