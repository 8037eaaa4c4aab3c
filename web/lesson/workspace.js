// One open lesson: its stages on top, the conversation, and Study beside it or, on a phone, in a drawer over it.

import { actionButton } from "../common/controls.js";
import { draw, h, newId, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { empty, failure, notice, outcomeArea, waiting } from "../common/states.js";
import { replaceDraftText } from "../study/draft.js";
import { startPolling } from "../study/polling.js";
import { createStages } from "../study/stages.js";
import { createStudy } from "../study/study.js";
import { createConversation } from "./conversation.js";
import { divider } from "./divider.js";
import { menuButton } from "./sidebar.js";
import { t } from "./strings.js";
import { lessonTransport } from "./transport.js";

const PHONE = matchMedia("(max-width: 760px)");

/**
 * `isNew` says that the learner has just made this lesson, so the built-in tutor should begin.
 * `carried` holds the `block` and the `draft` that a link from a chat brought along.
 */
export function workspace(key, library, { isNew, carried, signal }) {
  const transport = lessonTransport(key);
  const element = h("div.workspace");
  const banner = h("div.banner", { role: "status" });
  let surfaces, last;

  const showAlone = (content) => put(element, h("div.topbar", menuButton()), h("div.page.narrow", content));
  const refresh = startPolling(transport.view, { onView, onError, signal });

  function open(view) {
    const carriedFor = view.blocks.find(({ id }) => id === carried.get("block"));
    if (carriedFor) replaceDraftText(key, carriedFor, carried.get("draft") ?? "");
    surfaces = createSurfaces(view, { transport, refresh, library, signal });
    put(element, surfaces.header, banner, surfaces.body);
    document.title = `${view.title} · GTA7 City`;
    library.setHidden([key], false);
    library.onChange(() => last && surfaces.update(last), { signal });
    surfaces.update(view);
    if (carriedFor) surfaces.showInStudy(carriedFor.id);
    if (isNew) surfaces.requestTurn();
  }

  function onView(view) {
    const previous = last;
    last = view;
    if (previous) surfaces.update(view);
    else open(view);
    if (view.cursor !== previous?.cursor) library.recordVisit(view);
    // Tutors schedule reviews as a stage ends.
    const stageCount = ({ progress }) => progress.completedStages.length;
    if (!previous) library.refreshQuietly();
    else if (stageCount(view) !== stageCount(previous)) library.refreshCardsQuietly();
  }

  function onError(error) {
    const describe = () => (error.code === "offline" ? notice("warn", t("offline")) : failure(error));
    const newLesson = () => h("a.button", { href: "#" }, t("newLesson"));
    if (surfaces) draw(banner, [error?.code, error?.message], () => error && describe());
    else if (error?.code === "not_found")
      showAlone(empty("search", t("noSuchLesson"), t("noSuchLessonText"), newLesson()));
    else if (error) showAlone(failure(error, h("p.muted", t("keepsTrying"))));
  }

  showAlone(waiting(t("loading")));
  return element;
}

function createSurfaces(lesson, { transport, refresh, library, signal }) {
  const stages = createStages();
  const onAttempt = () => queueMicrotask(conversation.requestTurn);
  const study = createStudy(lesson, { transport, refresh, signal, onAttempt, onNews });
  const conversation = createConversation(lesson, { transport, refresh, library, showInStudy });
  const body = h("div.surfaces");
  body.append(conversation.element, divider(body), study.element);
  const drawerFoot = study.element.appendChild(h("div.drawer-foot"));

  study.element.id = newId();
  const toggle = h("button.drawer-toggle", {
    type: "button",
    "aria-controls": study.element.id,
    onclick: () => setDrawer(!body.matches(".studying")),
  });

  let isYourTurn = false;
  let messageCount = 0;
  let readCount = 0;
  let newsCount = 0;

  function onNews(count) {
    newsCount = count;
    setDrawer();
  }

  /** The toggle stands out when the other side has something for the learner. */
  function setDrawer(isOpen = body.matches(".studying")) {
    if (!isOpen) readCount = messageCount;
    const unseen = isOpen ? messageCount - readCount : newsCount;
    body.classList.toggle("studying", isOpen);
    toggle.classList.toggle("primary", unseen > 0 || (!isOpen && isYourTurn));
    toggle.ariaExpanded = String(isOpen);
    draw(toggle, [isOpen, unseen], () => [
      isOpen ? [icon("chat"), t("chat")] : [icon("pencil"), t("study")],
      h("span.count", unseen || ""),
    ]);
    // The drawer covers the conversation, where the tutor's progress and failures are shown.
    conversation.moveStatusTo(isOpen && PHONE.matches ? drawerFoot : undefined);
  }

  PHONE.addEventListener("change", () => setDrawer(), { signal });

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
    isYourTurn = view.progress.status === "awaiting_attempt";
    messageCount = view.blocks.filter(({ role }) => role === "tutor").length;
    setDrawer();
  }

  const outcome = outcomeArea();
  const deleteButton = actionButton(
    "button.quiet",
    [icon("trash"), h("span.unseen", t("deleteLesson"))],
    outcome,
    async () => {
      if (!confirm(t("deleteLessonQuestion", lesson))) return;
      await library.deleteLesson(lesson.key);
      location.hash = "";
    },
  );
  deleteButton.title = t("deleteLesson");
  const title = h("div.title", h("h1", lesson.title), deleteButton);
  const header = [h("header.lesson-header", menuButton(), title, toggle, stages.steps, stages.next), outcome];
  return { header, body, update, showInStudy, requestTurn: conversation.requestTurn };
}
