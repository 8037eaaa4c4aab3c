// Lessons, on the left. On a narrow screen it is a popover, which brings Escape and the return of focus with it.

import { iconButton } from "../common/controls.js";
import { draw, drawList, focusOn, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { preferenceButtons } from "../common/preferences.js";
import { stageMeter } from "../study/stages.js";
import { t } from "./strings.js";

const SIDEBAR_ID = "sidebar";

export const menuButton = () => iconButton("menu", t("lessons"), { class: "quiet menu", popovertarget: SIDEBAR_ID });

export function createSidebar(shelf) {
  const dueCount = h("span.count");
  const list = h("ul.lessons.bare");
  const none = h("p.muted.small", t("noLessons"));
  const element = h(
    "nav.sidebar",
    {
      id: SIDEBAR_ID,
      popover: true,
      "aria-label": t("lessons"),
      onclick: ({ target }) => target.closest("a") && element.hidePopover(),
    },
    h("a.brand", { href: "/" }, h("img", { src: "/assets/icon.svg", alt: "", width: 28, height: 28 }), "GTA7 City"),
    h(
      "div",
      h("a.place", { href: "#" }, icon("plus"), t("newLesson")),
      h("a.place", { href: "#review" }, icon("repeat"), t("review"), dueCount),
    ),
    h("div.shelf.stack.tight", h("h2.eyebrow", t("lessons")), none, list),
    preferenceButtons(),
  );

  function row({ key, title, progress }) {
    function hide() {
      shelf.hide(key);
      focusOn(list);
    }
    return h(
      "li",
      h("a.place", { href: `#${key}` }, h("span.title", title), stageMeter(progress)),
      iconButton("close", t("hideLesson", { title }), { onclick: hide }),
    );
  }

  function update() {
    const lessons = shelf.lessons().map(({ key, title, progress: { stage, completedStages } }) => ({
      key,
      title,
      progress: { stage, completedStages },
    }));
    none.hidden = lessons.length > 0;
    drawList(list, lessons, row);
    draw(dueCount, shelf.dueCards().length, (n) => n > 0 && t("due", { n }));
    for (const link of element.querySelectorAll(".place"))
      link.ariaCurrent = link.hash === location.hash ? "page" : null;
  }

  shelf.onChange(update);
  addEventListener("hashchange", update);
  update();
  return element;
}
