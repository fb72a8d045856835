// <button data-preference="name"> toggles a per-campaign preference in localStorage.

const getStorageKey = (name) => `${document.body.dataset.campaign} ${name}`;

// A preference with no button on the page counts as disabled, since the user could not disable it.
export const isPreferenceEnabled = (name) => localStorage.getItem(getStorageKey(name)) === "on" && !!document.querySelector(`[data-preference="${name}"]`);

export function renderPreferences() {
  for (const button of document.querySelectorAll("[data-preference]")) button.ariaPressed = isPreferenceEnabled(button.dataset.preference);
}

document.addEventListener("click", ({ target }) => {
  const name = target.closest("[data-preference]")?.dataset.preference;
  if (!name) return;
  localStorage.setItem(getStorageKey(name), isPreferenceEnabled(name) ? "off" : "on");
  renderPreferences();
});
addEventListener("storage", renderPreferences);
renderPreferences();
