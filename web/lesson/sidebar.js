// Lessons, on the left. On a narrow screen it is a popover, which brings Escape and the return of focus with it.

import { actionButton, iconButton } from "../common/controls.js";
import { draw, drawList, focusOn, h } from "../common/dom.js";
import { siteUrl } from "../common/http.js";
import { icon } from "../common/icons.js";
import { preferenceButtons } from "../common/preferences.js";
import { outcomeArea } from "../common/states.js";
import { stageMeter } from "../study/stages.js";
import { t } from "./strings.js";

const SIDEBAR_ID = "sidebar";

export const menuButton = () => iconButton("menu", t("lessons"), { class: "quiet menu", popovertarget: SIDEBAR_ID });

export function createSidebar(library) {
  const dueCount = h("span.count");
  const list = h("ul.lessons.bare");
  const none = h("p.muted.small", t("noLessons"));
  const hiddenList = h("ul.lessons.bare");
  const hiddenFold = h("details", h("summary.muted.small", t("hiddenLessons")), hiddenList);
  const outcome = outcomeArea();
  const older = actionButton("button.quiet.small", t("olderLessons"), outcome, library.loadOlderLessons);
  const element = h(
    "nav.sidebar",
    {
      id: SIDEBAR_ID,
      popover: true,
      "aria-label": t("lessons"),
      onclick: ({ target }) => target.closest("a") && element.hidePopover(),
    },
    h(
      "a.brand",
      { href: siteUrl("/") },
      h("img", { src: siteUrl("/assets/icon.svg"), alt: "", width: 28, height: 28 }),
      "GTA7 City",
    ),
    h(
      "div",
      h("a.place", { href: "#" }, icon("plus"), t("newLesson")),
      h("a.place", { href: "#review" }, icon("repeat"), t("review"), dueCount),
      h("a.place", { href: "#notebook" }, icon("book"), t("notebook")),
    ),
    h("div.library.stack.tight", h("h2.eyebrow", t("lessons")), none, list, older, outcome, hiddenFold),
    preferenceButtons(),
  );

  function row({ key, title, progress }, action) {
    return h("li", h("a.place", { href: `#${key}` }, h("span.title", title), stageMeter(progress)), action);
  }

  function listedRow(lesson) {
    function hide() {
      library.setHidden([lesson.key], true);
      focusOn(list);
    }
    return row(lesson, iconButton("close", t("hideLesson", lesson), { onclick: hide }));
  }

  function hiddenRow(lesson) {
    const onclick = () => library.setHidden([lesson.key], false);
    return row(lesson, iconButton("plus", t("unhideLesson", lesson), { onclick }));
  }

  function update() {
    const shown = ({ key, title, progress: { stage, completedStages } }) => ({
      key,
      title,
      progress: { stage, completedStages },
    });
    drawList(list, library.lessons().map(shown), listedRow);
    drawList(hiddenList, library.hiddenLessons().map(shown), hiddenRow);
    none.hidden = list.hasChildNodes();
    hiddenFold.hidden = !hiddenList.hasChildNodes();
    older.hidden = !library.hasOlderLessons();
    draw(dueCount, library.dueCards().length, (n) => n > 0 && t("due", { n }));
    for (const link of element.querySelectorAll(".place"))
      link.ariaCurrent = link.hash === location.hash ? "page" : null;
  }

  library.onChange(update);
  addEventListener("hashchange", update);
  update();
  return element;
}
