// The lesson panel. The address after # says what is shown: nothing for a new lesson, "review", or a learner's key.

import { focusOn, h, put } from "../common/dom.js";
import { applyPreferences } from "../common/preferences.js";
import { home } from "./home.js";
import { reviews } from "./reviews.js";
import { createShelf } from "./shelf.js";
import { createSidebar, menuButton } from "./sidebar.js";
import { t } from "./strings.js";
import { workspace } from "./workspace.js";

applyPreferences();
const shelf = createShelf();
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
  const place = location.hash.slice(1);
  const bar = h("div.topbar", menuButton());
  document.title = `${t(place === "review" ? "review" : "lessons")} · GTA7 City`;
  if (place === "review") put(main, bar, reviews(shelf));
  else if (place) put(main, workspace(place, shelf, place === justMade, leaving.signal));
  else {
    put(main, bar, home(shelf, open, leaving.signal));
    shelf.refreshQuietly();
  }
  main.scrollTop = 0;
  justMade = null;
}

document.body.append(
  h("button.skip", { type: "button", onclick: () => focusOn(main) }, t("skip")),
  createSidebar(shelf),
  main,
);
addEventListener("hashchange", () => {
  route();
  focusOn(main);
});
route();
