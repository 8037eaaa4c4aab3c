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

  return { read, write, names };
}

const browserStorage = openStorage("localStorage");
export const storedNames = browserStorage.names;
export const readStored = browserStorage.read;
/** Returns whether the value will outlive the page. */
export const writeStored = browserStorage.write;

/** These values survive a reload, and end with the tab. */
const tabStorage = openStorage("sessionStorage");
export const readForTab = tabStorage.read;
export const writeForTab = tabStorage.write;

/** Keeps what is typed in a control, and brings it back on the next visit. */
export function keepDraft(control, name) {
  control.value = readStored(name, control.value);
  control.addEventListener("input", () => writeStored(name, control.value));
  return control;
}

/** Changes a control as typing would, so that its draft follows. */
export function setValue(control, value) {
  control.value = value;
  control.dispatchEvent(new Event("input"));
}
