// One open lesson: its stages on top, the conversation, and Study beside it or, on a phone, in a drawer over it.

import { draw, h, newId, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { empty, failure, notice, waiting } from "../common/states.js";
import { follow } from "../study/polling.js";
import { createStages } from "../study/stages.js";
import { createStudy } from "../study/study.js";
import { createConversation } from "./conversation.js";
import { divider } from "./divider.js";
import { menuButton } from "./sidebar.js";
import { t } from "./strings.js";
import { lessonTransport } from "./transport.js";

/** `isNew` says that the learner has just made this lesson, so the built-in tutor should begin. */
export function workspace(key, shelf, isNew, signal) {
  const transport = lessonTransport(key);
  const element = h("div.workspace");
  const banner = h("div.banner", { role: "status" });
  let surfaces, last;

  const alone = (content) => put(element, h("div.topbar", menuButton()), h("div.page.narrow", content));
  const refresh = follow(transport.view, { onView, onTrouble, signal });

  function onView(view) {
    const first = !surfaces;
    if (first) {
      surfaces = createSurfaces(view, { transport, refresh, notebook: shelf.notebook() });
      put(element, surfaces.header, banner, surfaces.body);
      document.title = `${view.title} · GTA7 City`;
    }
    surfaces.update(view);
    if (first && isNew) surfaces.oweTurn();
    if (view.cursor !== last?.cursor) shelf.saw(view);
    // Tutors schedule reviews as a stage ends.
    if (view.progress.completedStages.length !== last?.progress.completedStages.length) shelf.refreshQuietly();
    last = view;
  }

  function onTrouble(error) {
    if (surfaces)
      draw(
        banner,
        [error?.code, error?.message],
        () => error && (error.code === "offline" ? notice("warn", t("offline")) : failure(error)),
      );
    else if (error?.code === "not_found")
      alone(empty("search", t("noSuchLesson"), t("noSuchLessonText"), h("a.button", { href: "#" }, t("newLesson"))));
    else if (error) alone(failure(error, h("p.muted", t("keepsTrying"))));
  }

  alone(waiting(t("loading")));
  return element;
}

function createSurfaces(lesson, { transport, refresh, notebook }) {
  const stages = createStages();
  const study = createStudy(lesson, { transport, refresh, onAttempt: () => conversation.oweTurn() });
  const conversation = createConversation(lesson, { transport, refresh, notebook, showInStudy });
  const body = h("div.surfaces");
  body.append(conversation.element, divider(body), study.element);

  study.element.id = newId();
  const toggle = h("button.drawer-toggle", {
    type: "button",
    "aria-controls": study.element.id,
    onclick: () => setDrawer(!body.matches(".studying")),
  });

  let [yourTurn, messages, read] = [false, 0, 0];

  /** The toggle stands out when the other side has something for the learner. */
  function setDrawer(open = body.matches(".studying")) {
    if (!open) read = messages;
    body.classList.toggle("studying", open);
    toggle.classList.toggle("primary", open ? messages > read : yourTurn);
    toggle.ariaExpanded = String(open);
    draw(toggle, [open, messages - read], ([, unread]) =>
      open ? [icon("chat"), t("chat"), h("span.count", unread || "")] : [icon("pencil"), t("study")],
    );
  }

  function showInStudy(blockId) {
    setDrawer(true);
    study.show(blockId);
  }

  study.element.addEventListener("keydown", ({ key, target }) => {
    if (key !== "Escape" || target.closest(".editor") || !toggle.offsetParent) return;
    setDrawer(false);
    toggle.focus();
  });

  function update(view) {
    for (const part of [stages, study, conversation]) part.update(view);
    yourTurn = view.progress.status === "awaiting_attempt";
    messages = view.blocks.filter(({ role }) => role === "tutor").length;
    setDrawer();
  }

  const header = h("header.lesson-header", menuButton(), h("h1", lesson.title), toggle, stages.steps, stages.next);
  return { header, body, update, oweTurn: conversation.oweTurn };
}
