// A worker that shares one EventSource among all tabs: over HTTP/1.1, six streams would exhaust the browser's connections to the host.

const RETRY_MS = 2000;
const subscriptionsByPort = new Map(); // Each tab's MessagePort, and its { campaign, pageUrl }.
let pendingBroadcast = Promise.resolve();
let source, activeQuery, retryTimer;

// `message` may be a promise. Messages are posted in the order of the calls.
function broadcastMessage(message, isRecipient = () => true) {
  pendingBroadcast = pendingBroadcast
    .then(() => message)
    .then((data) => subscriptionsByPort.forEach((subscription, port) => isRecipient(subscription) && port.postMessage(data)))
    .catch(reportError);
}

async function decodePageUpdate(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return { pageUpdate: await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"))).text() };
}

function buildQuery() {
  const parameters = [...subscriptionsByPort.values()].flatMap(({ campaign, pageUrl }) => [
    `campaign=${campaign}`,
    ...(pageUrl ? [`page=${encodeURIComponent(`${campaign} ${pageUrl}`)}`] : []),
  ]);
  return [...new Set(parameters)].sort().join("&");
}

function connectStream() {
  source?.close();
  clearTimeout(retryTimer);
  if (!activeQuery) return;
  source = new EventSource(`/live/?${activeQuery}`);
  source.onmessage = ({ data }) => {
    const [campaign, revision] = data.split(" ");
    broadcastMessage({ revision: Number(revision) }, (subscription) => subscription.campaign === campaign);
  };
  source.addEventListener("page", ({ data }) => {
    const [base64, pageUrl] = data.split(" ");
    broadcastMessage(decodePageUpdate(base64), (subscription) => subscription.pageUrl === pageUrl);
  });
  source.addEventListener("heartbeat", () => broadcastMessage({}));
  // EventSource does not reconnect after an error response, such as a proxy's 502.
  source.onerror = () => {
    source.close();
    broadcastMessage({ disconnected: true });
    retryTimer = setTimeout(connectStream, RETRY_MS);
  };
}

function registerPort(port) {
  port.onmessage = ({ data: subscription }) => {
    if (subscription) subscriptionsByPort.set(port, subscription);
    else subscriptionsByPort.delete(port);
    const query = buildQuery();
    // Each subscription opens a new stream, since the current one may have died without an error event.
    if (!subscription && query === activeQuery) return;
    activeQuery = query;
    connectStream();
  };
}

if ("onconnect" in self) self.onconnect = ({ ports }) => registerPort(ports[0]);
else registerPort(self);
