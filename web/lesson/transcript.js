// The messages of a lesson. Activities and materials live in Study; here they are only pointed to.

import { drawList, h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { notice } from "../common/states.js";
import { literal, markdown } from "../study/text/markdown.js";
import { t } from "./strings.js";

const NEAR_END_PX = 120;
const POINTER_ICONS = { diagram: "diagram", chart: "chart", plot: "chart" };

/** `after` is shown under the messages, and scrolls with them. */
export function createTranscript(showInStudy, after) {
  const log = h("div.log", { role: "log", "aria-label": t("conversation") });
  const element = h("div.transcript", { tabindex: 0 }, log, after);
  let height = 0;

  function render({ id, type, role, title, body, chat, cutShort }) {
    if (type !== "message") {
      const kind = type in POINTER_ICONS ? type : "activity";
      const label = h("span", h("span.muted", t(`pointer.${kind}`)), " ", literal(title));
      return h(
        "button.pointer",
        { type: "button", onclick: () => showInStudy(id) },
        icon(POINTER_ICONS[type] ?? "pencil"),
        label,
        icon("arrow"),
      );
    }
    if (role === "learner")
      return h("article.message.learner", h("span.unseen", t("you")), h("div.verbatim", literal(body)));
    return h(
      "article.message.stack.tight",
      h("span.eyebrow", t("tutor")),
      !chat && h("h2", literal(title)),
      markdown(body),
      cutShort && notice("warn", t("cutShort")),
    );
  }

  const isMessage = (each) => each.matches(".message");
  const lastMessage = () => [...log.children].findLast(isMessage);

  function update({ blocks }) {
    const covered = getComputedStyle(element).visibility === "hidden";
    const [readTo, last] = [element.scrollTop + element.clientHeight + NEAR_END_PX, lastMessage()];
    const following = covered || !last || last.offsetTop + last.offsetHeight < readTo;
    const opening = !log.hasChildNodes();
    const shown = blocks
      .filter(({ withdrawn }) => !withdrawn)
      .map(({ id, type, role, title, body, chat, cutShort }) => ({ id, type, role, title, body, chat, cutShort }));
    const added = drawList(log, shown, render);
    // Someone reading further up is left alone. A new message is shown from its start, however long it is,
    // and the pointers after it never push that start out of view.
    const start = (!opening && added.find(isMessage)) || lastMessage();
    if (added.length && start && (following || added.some((each) => each.matches(".learner"))))
      element.scrollTop = Math.max(element.scrollTop, start.offsetTop - NEAR_END_PX / 4);
    height = element.clientHeight;
  }

  // When a notice or the keyboard takes room from below, the last lines stay in view.
  new ResizeObserver(() => {
    const wasAtEnd = element.scrollHeight - element.scrollTop - height < NEAR_END_PX / 2;
    if (wasAtEnd && element.clientHeight < height) element.scrollTop = element.scrollHeight;
    height = element.clientHeight;
  }).observe(element);

  return { element, update };
}
