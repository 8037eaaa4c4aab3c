// The lesson panel. The address after # says what is shown: nothing for a new lesson, a page, or a learner's key.

import { focusOn, h, put } from "../common/dom.js";
import { applyPreferences } from "../common/preferences.js";
import { home } from "./home.js";
import { notebookPage } from "./notebook.js";
import { reviewPage } from "./reviews.js";
import { createLibrary } from "./library.js";
import { createSidebar, menuButton } from "./sidebar.js";
import { t } from "./strings.js";
import { workspace } from "./workspace.js";

const PAGES = new Map([
  ["review", reviewPage],
  ["notebook", notebookPage],
]);

applyPreferences();
const library = createLibrary();
const main = h("main");
let leaving = new AbortController();
let justMade = null;

function open({ key }) {
  justMade = key;
  location.hash = key;
}

function route() {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [place, query] = location.hash.slice(1).split("?");
  if (query) history.replaceState(null, "", `#${place}`);
  const bar = h("div.topbar", menuButton());
  document.title = `${t(PAGES.has(place) ? place : "lessons")} · GTA7 City`;
  if (PAGES.has(place)) {
    put(main, bar, PAGES.get(place)(library, signal));
  } else if (place) {
    put(main, workspace(place, library, { isNew: place === justMade, carried: new URLSearchParams(query), signal }));
  } else {
    put(main, bar, home(library, open, signal));
    library.refreshQuietly();
  }
  main.scrollTop = 0;
  justMade = null;
}

document.body.append(
  h("button.skip", { type: "button", onclick: () => focusOn(main) }, t("skip")),
  createSidebar(library),
  main,
);
addEventListener("hashchange", () => {
  route();
  focusOn(main);
});
route();
