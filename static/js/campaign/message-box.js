// The message box: Enter sends, and the text is removed once the server has stored it.

const getBox = () => document.getElementById("message-box");
let sentText = "";

document.addEventListener("keydown", (event) => {
  // A touch keyboard has no Shift+Enter, so there Enter stays a line break.
  const isSendKey = event.key === "Enter" && !event.shiftKey && !event.isComposing && matchMedia("(hover: hover)").matches;
  if (!isSendKey || event.target.id !== "message-text") return;
  event.preventDefault();
  event.target.form.requestSubmit();
});

document.addEventListener("htmx:configRequest", ({ detail: { elt, formData } }) => {
  if (elt === getBox()) sentText = formData.get("text");
});

// The form for real dice posts to the same URL.
document.addEventListener("brink:action-completed", ({ target }) => {
  if (target.getAttribute("hx-post") !== getBox()?.getAttribute("hx-post")) return;
  const field = getBox().elements.text;
  // Keep whatever was typed while the request was pending.
  if (field.value.startsWith(sentText)) field.value = field.value.slice(sentText.length).trimStart();
});
