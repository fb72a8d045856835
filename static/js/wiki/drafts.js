// Keeps the editor's unsaved input in localStorage, so that it survives a closed tab or an expired login.

const SUBMITTED_KEY = "brink-submitted-draft";

// Storage can be disabled or full. The editor then works without drafts.
function tryStorage(operation) {
  try {
    return operation();
  } catch {
    return null;
  }
}

function readFields(form) {
  const { csrfmiddlewaretoken, ...fields } = Object.fromEntries(new FormData(form));
  return fields;
}

// Returns whether it restored a draft. The draft includes its base version, so that the server can merge later edits.
export function keepDraft(form) {
  const key = `brink-draft ${form.dataset.draftKey}`;
  const saveDraft = () => tryStorage(() => localStorage.setItem(key, JSON.stringify(readFields(form))));
  form.addEventListener("input", saveDraft);
  form.addEventListener("submit", () => tryStorage(() => sessionStorage.setItem(SUBMITTED_KEY, key)));
  form.querySelector("[data-discard-draft]").addEventListener("click", () => {
    tryStorage(() => localStorage.removeItem(key));
    form.reset();
    location.replace(location.pathname + location.search);
  });
  // The server has returned the submitted input, with the version that it now applies to.
  if ("rejected" in form.dataset) {
    saveDraft();
    return false;
  }
  const draft = tryStorage(() => JSON.parse(localStorage.getItem(key))) ?? {};
  const fields = readFields(form);
  const names = Object.keys(draft).filter((name) => name in fields && draft[name] !== fields[name]);
  if (!names.some((name) => name !== "version")) return false;
  for (const name of names) form.elements[name].value = draft[name];
  return true;
}

export function discardSubmittedDraft() {
  tryStorage(() => {
    localStorage.removeItem(sessionStorage.getItem(SUBMITTED_KEY));
    sessionStorage.removeItem(SUBMITTED_KEY);
  });
}
