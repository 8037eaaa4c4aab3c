// Applies the reader's language and theme: the browser's own until they choose, and then their choice on every page.

import { iconButton } from "./controls.js";
import { h } from "./dom.js";
import { chooseLanguage, currentLanguage } from "./i18n.js";
import { readStored, writeStored } from "./storage.js";
import { t } from "./strings.js";

const root = document.documentElement;

export function applyPreferences() {
  const requested = new URLSearchParams(location.search).get("lang");
  chooseLanguage(requested, readStored("language"), ...navigator.languages);
  if (requested) writeStored("language", currentLanguage());
  if (readStored("theme")) root.dataset.theme = readStored("theme");
}

const isDark = () =>
  root.dataset.theme ? root.dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;

export function preferenceButtons() {
  const other = currentLanguage() === "en" ? "pt-BR" : "en";
  const switchLanguage = () => location.replace(`?lang=${other}${location.hash}`);
  function switchTheme({ currentTarget }) {
    root.dataset.theme = isDark() ? "light" : "dark";
    writeStored("theme", root.dataset.theme);
    currentTarget.ariaPressed = String(isDark());
  }
  return h(
    "div.row.preferences",
    h("button.quiet", { type: "button", lang: other, onclick: switchLanguage }, t("otherLanguage")),
    iconButton("moon", t("darkTheme"), { "aria-pressed": isDark(), onclick: switchTheme }),
  );
}
