// Keeps values in this browser. Where storage is blocked or full, values last until the page is closed.

const PREFIX = "gta7.";

function openStorage(area) {
  const unsaved = new Map();

  function read(name, fallback) {
    if (unsaved.has(name)) return unsaved.get(name);
    try {
      return JSON.parse(window[area].getItem(PREFIX + name)) ?? fallback;
    } catch {
      return fallback;
    }
  }

  function write(name, value) {
    try {
      window[area].setItem(PREFIX + name, JSON.stringify(value));
      unsaved.delete(name);
      return true;
    } catch {
      unsaved.set(name, value);
      return false;
    }
  }

  function names(prefix) {
    let saved = [];
    try {
      saved = Object.keys(window[area]).filter((key) => key.startsWith(PREFIX));
    } catch {
      // Storage is blocked, so only the unsaved values exist.
    }
    const all = new Set([...saved.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()]);
    return [...all].filter((name) => name.startsWith(prefix));
  }

  function remove(name) {
    unsaved.delete(name);
    try {
      window[area].removeItem(PREFIX + name);
    } catch {
      // Storage is blocked, so it holds nothing.
    }
  }

  return { read, write, names, remove };
}

const browserStorage = openStorage("localStorage");
export const storedNames = browserStorage.names;
export const removeStored = browserStorage.remove;
export const readStored = browserStorage.read;
/** Returns whether the value will outlive the page. */
export const writeStored = browserStorage.write;

/** These values survive a reload, and end with the tab. */
const tabStorage = openStorage("sessionStorage");
export const readForTab = tabStorage.read;
export const writeForTab = tabStorage.write;

/** Calls `listener` whenever another tab writes this value. */
export function onStoredChange(name, listener, signal) {
  addEventListener("storage", ({ key }) => key === PREFIX + name && listener(), { signal });
}

// A tab that showed an older draft would overwrite the newer one at its next keystroke.
addEventListener("storage", ({ key }) => {
  for (const control of document.querySelectorAll("[data-draft]")) {
    if (key === PREFIX + control.dataset.draft) control.value = readStored(control.dataset.draft, "");
  }
});

/** Keeps what is typed in a control, for the next visit and for other tabs. */
export function keepDraft(control, name) {
  control.dataset.draft = name;
  control.value = readStored(name, control.value);
  control.addEventListener("input", () => writeStored(name, control.value));
  return control;
}

/** Changes a control as typing would, so that its draft follows. */
export function setValue(control, value) {
  control.value = value;
  control.dispatchEvent(new Event("input"));
}
