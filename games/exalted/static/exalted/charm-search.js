// Filters the character page's Charm list as the search box changes.

function filterCharms() {
  const searchBox = document.getElementById("charm-search");
  if (!searchBox) return;
  const terms = searchBox.value.toLowerCase().split(/\s+/).filter(Boolean);
  for (const group of document.querySelectorAll(".charm-group")) {
    for (const row of group.querySelectorAll("li")) {
      const text = `${group.dataset.ability} ${row.textContent}`.toLowerCase();
      row.hidden = !terms.every((term) => text.includes(term));
    }
    group.hidden = !group.querySelector("li:not([hidden])");
  }
  document.getElementById("no-charm-found").hidden = !!document.querySelector(".charm-group:not([hidden])");
}

document.addEventListener("input", ({ target }) => target.id === "charm-search" && filterCharms());
// A live refresh resets the `hidden` attributes.
document.body.addEventListener("brink:changed", filterCharms);
// Enter would submit the form around the list.
document.addEventListener("keydown", (event) => event.target.id === "charm-search" && event.key === "Enter" && event.preventDefault());
