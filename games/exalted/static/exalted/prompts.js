// Prompts on the character page: roll requests and compulsions.

const getPrompts = () => [...document.querySelectorAll(".prompt")];
let promptIds = getPrompts().map(({ id }) => id);

// Scroll a new prompt into view, unless a text input has focus.
document.body.addEventListener("brink:changed", () => {
  const newPrompt = getPrompts().find(({ id }) => !promptIds.includes(id));
  promptIds = getPrompts().map(({ id }) => id);
  if (!document.activeElement.matches("textarea, input:not([type=radio], [type=checkbox])")) newPrompt?.scrollIntoView({ block: "nearest" });
});

// A group's attacks share one prompt. Reset it, so that a stunt or a cost is not repeated for the next attacker.
document.addEventListener("brink:action-completed", ({ target, detail }) => {
  const prompt = detail.url.endsWith("/defend/") && target.closest("form.prompt");
  if (!prompt) return;
  prompt.reset();
  // reset() fires no input event, and the live update that also reloads the odds may have arrived already.
  prompt.dispatchEvent(new Event("input", { bubbles: true }));
});
