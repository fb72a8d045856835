// The sheet form's steppers, and the Pool totals that follow them.

const STARTING_INCREASES = 12;
const MAX_STARTING_TIER = 3;

const findSkillInputs = (scope) => [...scope.querySelectorAll('[name^="sheet.skills."]')];
const sumNumbers = (numbers) => numbers.reduce((total, number) => total + number, 0);

// This repeats `LegendsSheet.compute_maximum`, so that a tap shows its result without a request.
function computePools(form) {
  const getValue = (field) => Number(form.elements[`sheet.${field}`].value);
  const [might, finesse, charisma, wit] = ["might", "finesse", "charisma", "wit"].map((attribute) =>
    sumNumbers(findSkillInputs(form.querySelector(`[data-attribute="${attribute}"]`)).map((input) => Number(input.value))),
  );
  return {
    grit: might * Math.max(getValue("size"), 1) + Math.floor((charisma + finesse) / 2),
    energy: 2 * sumNumbers(["skills.endure", "skills.zeal", "skills.magic"].map(getValue)),
    resolve: charisma + wit,
  };
}

function describeIncreases(form) {
  const tiers = findSkillInputs(form).map((input) => Number(input.value));
  const remainingCount = STARTING_INCREASES - sumNumbers(tiers.map((tier) => Math.max(tier - 1, 0)));
  const count = remainingCount < 0 ? `${-remainingCount} over the usual ${STARTING_INCREASES} increases` : `${remainingCount} of ${STARTING_INCREASES} increases left`;
  return Math.max(...tiers) > MAX_STARTING_TIER ? `${count}. A Skill is above Tier ${MAX_STARTING_TIER}.` : `${count}, to at most Tier ${MAX_STARTING_TIER}.`;
}

function updateTotals(form) {
  if (!form?.querySelector("[data-pool-total]")) return;
  for (const [pool, total] of Object.entries(computePools(form))) {
    form.querySelector(`[data-pool-total="${pool}"]`).textContent = form.elements[`sheet.${pool}.maximum`].value || total;
  }
  const counter = form.querySelector("[data-increase-count]");
  if (counter) counter.textContent = describeIncreases(form);
}

function notifyInput(input) {
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".stepper [data-step]")) {
    const input = target.parentElement.querySelector("input");
    if (Number(target.dataset.step) > 0) input.stepUp();
    else input.stepDown();
    notifyInput(input);
  } else if (target.matches("[data-all-skills]")) {
    for (const input of findSkillInputs(target.form)) {
      input.value = target.dataset.allSkills;
      notifyInput(input);
    }
  }
});

document.addEventListener("input", ({ target }) => updateTotals(target.form));
// The browser restores a form's values after Back or a reload, without an input event.
window.addEventListener("pageshow", () => updateTotals(document.querySelector("[data-pool-total]")?.closest("form")));
