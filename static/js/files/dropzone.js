// Handles a drop anywhere on the page, so that the browser does not open a file dropped just outside the dropzone.

const dropzone = document.querySelector(".dropzone");
export const fileInput = dropzone.querySelector("input");

document.addEventListener("dragover", (event) => {
  event.preventDefault();
  dropzone.classList.add("drag-over");
});
document.addEventListener("dragleave", () => dropzone.classList.remove("drag-over"));
document.addEventListener("drop", (event) => {
  event.preventDefault();
  dropzone.classList.remove("drag-over");
  if (fileInput.matches(":disabled") || !event.dataTransfer.files.length) return;
  fileInput.files = event.dataTransfer.files;
  fileInput.dispatchEvent(new Event("change", { bubbles: true }));
});
