// The city page. It has a view for each role: a visitor, an entity's author (#join) and the keeper (#keeper).
// All three stay in the page, so going between them loses no answer, receipt or unlocked desk.

import { focusOn, h } from "../common/dom.js";
import { applyPreferences, preferenceButtons } from "../common/preferences.js";
import { askTheCity } from "./ask.js";
import { doors } from "./link-cards.js";
import { createEntities } from "./entities.js";
import { join } from "./join.js";
import { keeper } from "./keeper.js";
import { t } from "./strings.js";

applyPreferences();
const entities = createEntities();
const front = h("div.front", askTheCity(), entities.element, doors());
const views = new Map([
  ["", front],
  ["#join", join()],
  ["#keeper", keeper()],
]);
const links = [
  ["#", "ask"],
  ["#join", "join"],
  ["#keeper", "keeper"],
  ["/lesson", "lessons"],
].map(([href, label]) => h("a.button.quiet", { href }, t(label)));
const main = h("main", [...views.values()]);

function route() {
  const place = views.has(location.hash) ? location.hash : "";
  for (const [hash, view] of views) view.hidden = hash !== place;
  for (const link of links) link.ariaCurrent = link.getAttribute("href") === (place || "#") ? "page" : null;
  if (!front.hidden) entities.load();
}

const brand = h(
  "a.brand",
  { href: "#" },
  h("img", { src: "/assets/icon.svg", alt: "", width: 30, height: 30 }),
  "GTA7 City",
);
document.body.append(h("header.wrap.masthead", brand, h("nav", links), preferenceButtons()), main);
addEventListener("hashchange", () => {
  route();
  focusOn(main, { preventScroll: true });
  scrollTo(0, 0);
});
route();
