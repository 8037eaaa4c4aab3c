// The city page. It has a view for each role: a visitor, an entity's author (#join) and the keeper (#keeper).
// All three stay in the page, so going between them loses no answer or receipt. The keeper's desk locks when it is left.

import { focusOn, h } from "../common/dom.js";
import { siteUrl } from "../common/http.js";
import { applyPreferences, preferenceButtons } from "../common/preferences.js";
import { createAsk } from "./front/ask.js";
import { createEntityList } from "./front/entities.js";
import { renderLinkCards } from "./front/link-cards.js";
import { createJoin } from "./join/join.js";
import { createKeeper } from "./keeper/keeper.js";
import { t } from "./strings.js";

applyPreferences();
const ask = createAsk();
const entities = createEntityList();
const join = createJoin();
const keeper = createKeeper();
const front = h("div.front", ask.elements, entities.element, renderLinkCards());
const views = new Map([
  ["", front],
  ["#join", join.element],
  ["#keeper", keeper.element],
]);
const links = [
  ["#", "ask"],
  ["#join", "join"],
  ["#keeper", "keeper"],
  [siteUrl("/lesson"), "lessons"],
].map(([href, label]) => h("a.button.quiet", { href }, t(label)));
const main = h("main", [...views.values()]);
let hasShownFront = false;

function route() {
  const current = views.has(location.hash) ? location.hash : "";
  for (const [hash, view] of views) view.hidden = hash !== current;
  for (const link of links) link.ariaCurrent = link.getAttribute("href") === (current || "#") ? "page" : null;
  if (keeper.element.hidden) keeper.lock();
  if (!join.element.hidden) join.load();
  if (front.hidden) return ask.closePanel();
  entities.load();
  if (!hasShownFront) ask.restore();
  hasShownFront = true;
}

const logo = h("img", { src: siteUrl("/assets/icon.svg"), alt: "", width: 30, height: 30 });
const brand = h("a.brand", { href: "#" }, logo, "GTA7 City");
document.body.append(h("header.wrap.masthead", brand, h("nav", links), preferenceButtons()), main);
addEventListener("hashchange", () => {
  route();
  focusOn(main, { preventScroll: true });
  scrollTo(0, 0);
});
// The browser may keep the whole page alive for its Back button.
addEventListener("pagehide", keeper.lock);
route();
