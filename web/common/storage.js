// What stays in this browser. Where storage is blocked or full, values last until the page is closed.

const PREFIX = "gta7.";
const unsaved = new Map();

export function readStored(name, fallback) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + name)) ?? fallback;
  } catch {
    return fallback;
  }
}

/** Returns whether the value will outlive the page. */
export function writeStored(name, value) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(value));
    unsaved.delete(name);
    return true;
  } catch {
    unsaved.set(name, value);
    return false;
  }
}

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
