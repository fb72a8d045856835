// The wiki's editor: drafts, and pictures that are chosen, pasted or dropped.

import { keepDraft } from "./drafts.js";

const form = document.getElementById("page-form");
const fileInput = document.getElementById("picture-file");
const uploadStatus = document.getElementById("upload-status");
let lastTextarea = form.elements.text;

document.getElementById("draft-notice").hidden = !keepDraft(form);

async function uploadPicture(file) {
  const body = new FormData();
  body.set("file", file);
  const headers = { "X-CSRFToken": document.body.dataset.csrf, "HX-Request": "true" };
  const response = await fetch(form.dataset.pictureUrl, { method: "POST", body, headers }).catch(() => null);
  if (!response) throw new Error("The server can't be reached.");
  if (response.redirected) throw new Error("Your login has expired. Reload the page: your draft is kept.");
  if (response.ok) return (await response.json()).markdown;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  throw new Error(page.querySelector(".error-message, main p")?.textContent.trim() ?? `The server answered ${response.status}.`);
}

async function insertPictures(files, textarea) {
  uploadStatus.classList.remove("bad");
  for (const file of files) {
    uploadStatus.textContent = `Uploading ${file.name}…`;
    try {
      const markdown = await uploadPicture(file);
      const position = textarea.selectionEnd;
      const separator = position && textarea.value[position - 1] !== "\n" ? "\n" : "";
      textarea.setRangeText(`${separator}${markdown}\n`, position, position, "end");
      textarea.dispatchEvent(new Event("input", { bubbles: true }));
      uploadStatus.textContent = `Added ${file.name}.`;
    } catch (error) {
      uploadStatus.classList.add("bad");
      uploadStatus.textContent = `${file.name}: ${error.message}`;
      return;
    }
  }
}

fileInput.addEventListener("change", () => {
  insertPictures([...fileInput.files], lastTextarea);
  fileInput.value = "";
});

for (const textarea of form.querySelectorAll("textarea")) {
  textarea.addEventListener("focus", () => (lastTextarea = textarea));
  for (const eventType of ["paste", "drop"]) {
    textarea.addEventListener(eventType, (event) => {
      const { files, types } = event.clipboardData ?? event.dataTransfer;
      // A word processor copies a picture of the selection along with its text.
      if (!files.length || (eventType === "paste" && types.includes("text/plain"))) return;
      event.preventDefault();
      insertPictures([...files], textarea);
    });
  }
}
