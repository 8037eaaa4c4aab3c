// The messages of a lesson. Activities and materials live in Study; here they are only pointed to.

import { drawList, h } from "../shared/dom.js";
import { icon } from "../shared/icons.js";
import { markdown } from "../study/markdown.js";
import { t } from "./strings.js";

const NEAR_END_PX = 120;
const MATERIALS = ["diagram", "chart"];

/** `after` is shown under the messages, and scrolls with them. */
export function createTranscript(showInStudy, after) {
  const log = h("div.log", { role: "log", "aria-label": t("conversation") });
  const element = h("div.transcript", { tabindex: 0 }, log, after);

  function render({ id, type, role, title, body, chat }) {
    if (type !== "message") {
      const kind = MATERIALS.includes(type) ? type : "activity";
      const label = h("span", h("span.muted", t(`pointer.${kind}`)), " ", title);
      return h(
        "button.pointer",
        { type: "button", onclick: () => showInStudy(id) },
        icon(kind === "activity" ? "pencil" : kind),
        label,
        icon("arrow"),
      );
    }
    if (role === "learner") return h("article.message.learner", h("span.unseen", t("you")), markdown(body));
    return h("article.message.stack.tight", h("span.eyebrow", t("tutor")), !chat && h("h2", title), markdown(body));
  }

  function update({ blocks }) {
    const covered = getComputedStyle(element).visibility === "hidden";
    const following = covered || element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END_PX;
    const opening = !log.hasChildNodes();
    const shown = blocks
      .filter(({ withdrawn }) => !withdrawn)
      .map(({ id, type, role, title, body, chat }) => ({ id, type, role, title, body, chat }));
    const added = drawList(log, shown, render);
    // Someone reading further up is left alone. Otherwise what is new is shown from its start, however long it is.
    const start = opening ? (added.findLast((each) => each.matches(".message")) ?? added[0]) : added[0];
    if (start && (following || start.matches(".learner"))) element.scrollTop = start.offsetTop - NEAR_END_PX / 4;
  }

  // When a notice or the keyboard takes room from below, the last lines stay in view.
  let height = 0;
  new ResizeObserver(() => {
    if (element.clientHeight < height) element.scrollTop += height - element.clientHeight;
    height = element.clientHeight;
  }).observe(element);

  return { element, update };
}
