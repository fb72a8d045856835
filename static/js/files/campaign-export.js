// Downloads a campaign archive and shows progress. The archive is streamed, so its total size is unknown.

import { showError, showProgress } from "./progress.js";

const link = document.getElementById("download");
const formatMegabytes = (bytes) => `${(bytes / 1e6).toLocaleString(undefined, { maximumFractionDigits: 2 })} MB`;

link.addEventListener("click", (event) => {
  event.preventDefault();
  if (link.ariaDisabled) return;
  const request = Object.assign(new XMLHttpRequest(), { responseType: "blob" });
  request.onprogress = ({ loaded }) => showProgress(`${formatMegabytes(loaded)} so far…`);
  request.onloadend = () => {
    link.ariaDisabled = null;
    if (request.response?.type !== "application/zip") return showError("The export did not finish. Reload this page and try again.");
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(request.response), download: link.download }).click();
    showProgress(`Done: ${link.download}, ${formatMegabytes(request.response.size)}.`, 1);
  };
  request.open("GET", link.href);
  request.send();
  link.ariaDisabled = "true";
  showProgress("Starting…");
});
