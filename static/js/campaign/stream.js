// The page's subscription to sse-worker.js, with a watchdog: iOS drops a connection without an error event.

import { expandFragments, parseFragments } from "./fragment-cache.js";

// The server sends the current revision as soon as a stream opens, and then a heartbeat every 20 seconds.
const CONNECT_TIMEOUT_MS = 10_000;
const HEARTBEAT_TIMEOUT_MS = 45_000;

export function subscribeToChanges({ pageUrl, onPage, onRevision, onDisconnect }) {
  let port, watchdogTimer;
  // The server omits the fragments of the previous page that it sent on this stream.
  let streamFragments = new Map();

  function restartWatchdog(timeoutMs) {
    clearTimeout(watchdogTimer);
    watchdogTimer = setTimeout(() => {
      onDisconnect();
      connect();
    }, timeoutMs);
  }

  // If a fragment is missing, the revision event that follows makes the page fetch itself.
  function handlePageUpdate(pageUpdate) {
    const html = expandFragments(pageUpdate, streamFragments);
    if (!html) return;
    streamFragments = parseFragments(html);
    onPage(html);
  }

  function handleMessage({ data: { revision, pageUpdate, disconnected } }) {
    restartWatchdog(HEARTBEAT_TIMEOUT_MS);
    if (disconnected) onDisconnect();
    else if (pageUpdate) handlePageUpdate(pageUpdate);
    else if (revision !== undefined) onRevision(revision);
  }

  function disconnect() {
    clearTimeout(watchdogTimer);
    port?.postMessage(null);
    port?.terminate?.();
    port = null;
  }

  // Uses a new port each time, since the browser may have ended the worker too.
  function connect() {
    disconnect();
    const workerUrl = new URL("./sse-worker.js", import.meta.url);
    port = window.SharedWorker ? new SharedWorker(workerUrl).port : new Worker(workerUrl);
    port.onmessage = handleMessage;
    port.postMessage({ campaign: document.body.dataset.campaign, pageUrl });
    restartWatchdog(CONNECT_TIMEOUT_MS);
  }

  addEventListener("pagehide", disconnect);
  addEventListener("pageshow", ({ persisted }) => persisted && connect());
  addEventListener("online", connect);
  document.addEventListener("visibilitychange", () => document.hidden || connect());
  connect();
}
