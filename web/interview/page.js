// What the candidate's page and the recruiter's page share: the masthead, times, and picking and saving files.

import { h } from "../common/dom.js";
import { siteUrl } from "../common/http.js";
import { formatDate } from "../common/i18n.js";
import { preferenceButtons } from "../common/preferences.js";
import { whileBusy } from "../common/states.js";

const REVOKE_AFTER_MS = 60_000;

export function masthead(title) {
  const logo = h("img", { src: siteUrl("/assets/icon.svg"), alt: "", width: 30, height: 30 });
  return h("header.page.row.spread.top", h("span.brand", logo, title), preferenceButtons());
}

/** Formats a time in the reader's own zone. */
export function formatTime(time, options) {
  return formatDate(new Date(time), { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", ...options });
}

/** Formats a span as a clock does: "4:05" or "1:02:03". */
export function formatClock(milliseconds) {
  const seconds = Math.max(0, Math.round(milliseconds / 1000));
  const hours = Math.floor(seconds / 3600);
  const minutes = Math.floor(seconds / 60) % 60;
  const pad = (number) => String(number).padStart(2, "0");
  return hours ? `${hours}:${pad(minutes)}:${pad(seconds % 60)}` : `${minutes}:${pad(seconds % 60)}`;
}

export function saveFile(name, blob) {
  const url = URL.createObjectURL(blob);
  h("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), REVOKE_AFTER_MS);
}

/** Builds a button that opens the file chooser, and is busy while `work` handles the chosen files. */
export function filePicker(selector, label, inputAttributes, outcome, work) {
  async function onchange() {
    const files = [...input.files];
    input.value = ""; // Otherwise choosing the same file again would go unnoticed.
    if (files.length) await whileBusy(button, outcome, () => work(files));
  }
  const input = h("input", { type: "file", hidden: true, onchange, ...inputAttributes });
  const button = h(selector, { type: "button", onclick: () => input.click() }, label);
  return [button, input];
}

/** Shows how many lines a file gained and lost. */
export function lineCounts({ added, removed }) {
  return h("span.counts", h("span.added", `+${added}`), " ", h("span.removed", `−${removed}`));
}
