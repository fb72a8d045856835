// Notifications: the alert count in the title, a chime, screen reader announcements and the full-screen highlight.

import { setPopoverOpen } from "../compatibility.js";
import { isPreferenceEnabled } from "./preferences.js";

const HIGHLIGHT_DURATION_MS = 3200;
const MAX_ANNOUNCEMENTS = 3;
const baseTitle = document.title;
const dialog = document.getElementById("dialog");
const announcedNumbers = new Set();
const pendingAnnouncements = [];
let alertCount, audioContext, highlightTimer;

function playChime() {
  audioContext ??= new AudioContext();
  // iOS suspends the context while the page is in the background.
  audioContext.resume();
  [660, 880].forEach((frequency, index) => {
    const start = audioContext.currentTime + index * 0.14;
    const oscillator = new OscillatorNode(audioContext, { frequency });
    const gainNode = new GainNode(audioContext, { gain: 0 });
    gainNode.gain.setValueAtTime(0.15, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    oscillator.connect(gainNode).connect(audioContext.destination);
    oscillator.start(start);
    oscillator.stop(start + 0.5);
  });
}

export function showAlertCount(count) {
  document.title = count ? `(${count}) ${baseTitle}` : baseTitle;
  if (count > alertCount && isPreferenceEnabled("sound")) playChime();
  alertCount = count;
}

// An open dialog makes #announcer inert, so announcements are queued until it closes.
function flushAnnouncements() {
  if (dialog.open || !pendingAnnouncements.length) return;
  const lines = pendingAnnouncements.splice(0).slice(-MAX_ANNOUNCEMENTS);
  document.getElementById("announcer").replaceChildren(...lines);
}
dialog.addEventListener("close", flushAnnouncements);

const getEntryNumber = (entry) => entry.dataset.number;
export const isAnnounced = (entry) => announcedNumbers.has(getEntryNumber(entry));

// A new element each time, since a screen reader ignores unchanged text.
function createAnnouncement(entry) {
  const line = Object.assign(document.createElement("p"), { textContent: entry.querySelector(".entry-text").textContent });
  line.dataset.entry = `entry-${getEntryNumber(entry)}`;
  return line;
}

function clearErasedAnnouncements() {
  for (const line of [...pendingAnnouncements, ...document.getElementById("announcer").children]) {
    if (document.getElementById(line.dataset.entry)?.matches(".erased")) line.textContent = "";
  }
}

// `entries` is ordered newest first. An entry may be passed twice: from an action's response, and from the log.
export function announceEntries(entries) {
  for (const entry of entries.toReversed()) {
    entry.classList.add("new-entry");
    if (isAnnounced(entry)) continue;
    announcedNumbers.add(getEntryNumber(entry));
    pendingAnnouncements.push(createAnnouncement(entry));
    if (entry.dataset.highlight) showHighlight(entry.dataset.highlight);
  }
  clearErasedAnnouncements();
  flushAnnouncements();
}

function showHighlight(text) {
  const overlay = document.getElementById("highlight");
  overlay.textContent = text;
  setPopoverOpen(overlay, true);
  clearTimeout(highlightTimer);
  highlightTimer = setTimeout(() => setPopoverOpen(overlay, false), HIGHLIGHT_DURATION_MS);
}

// Browsers allow audio only after a user gesture. This also previews the sound.
document.addEventListener("click", ({ target }) => target.closest('[data-preference="sound"]') && isPreferenceEnabled("sound") && playChime());
