// Updates the progress bar and the error message of archives/progress.html.

const progress = document.getElementById("progress");
const errorMessage = document.getElementById("progress-error");

export function showProgress(text, fraction) {
  const bar = progress.querySelector("progress");
  if (fraction === undefined) bar.removeAttribute("value");
  else bar.value = fraction;
  progress.querySelector("span").textContent = text;
  progress.hidden = false;
  errorMessage.hidden = true;
}

export function showError(text) {
  errorMessage.textContent = text;
  progress.hidden = true;
  errorMessage.hidden = false;
}
