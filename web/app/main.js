// Study inside ChatGPT or Claude. The host carries its tool calls, and an attempt starts the tutor's next turn.

import { draw, h, put } from "../common/dom.js";
import { callTool, connectToHost, readToolResult, requestHost } from "../common/host.js";
import { chooseLanguage } from "../common/i18n.js";
import { icon } from "../common/icons.js";
import { failure, notice, outcomeArea, waiting } from "../common/states.js";
import { startPolling } from "../study/polling.js";
import { createStages } from "../study/stages.js";
import { createStudy } from "../study/study.js";
import { t } from "./strings.js";

// A long chat holds many of these views, and the old ones should fall silent.
const SLEEP_AFTER_MS = 180_000;

const main = h("main");
let closing = new AbortController();
let openedFromInput = false;

/** Claude Desktop drops the structured content of a tool's result, so the lesson is opened from the tool's input. */
function onToolInput({ arguments: input }) {
  if (!input?.key) return;
  closing.abort();
  closing = new AbortController();
  openedFromInput = true;
  showLesson(input.key, closing.signal);
}

function onToolResult(result) {
  if (openedFromInput) return;
  try {
    showLesson(readToolResult(result).key, closing.signal);
  } catch (error) {
    put(main, failure(error));
  }
}

function showLesson(key, signal) {
  const transport = {
    attempt: (attempt) => callTool("tutor_app_attempt", { key, ...attempt }),
    hint: (wanted) => callTool("tutor_app_hint", { key, ...wanted }),
    readMaths: (typed) => callTool("tutor_app_read_maths", typed),
    loadCodeMirror: async () => globalThis.codemirror,
  };
  const banner = outcomeArea();
  const handover = outcomeArea();
  const stages = createStages();
  const options = { onView, onError, signal, sleepAfterMs: SLEEP_AFTER_MS };
  const refresh = startPolling(() => callTool("tutor_app_view", { key }), options);
  let study, view;
  /** The attempt that the tutor was last asked to look at, and whether the host took that message. */
  let announced = null;

  function onView(latest) {
    view = latest;
    if (!study) {
      study = createStudy(view, { transport, refresh, signal, onAttempt, isInChat: true });
      const fullPanel = study.panelLink("a.button.quiet.small", t("fullPanel"), icon("external"));
      const title = h("div.row.spread", h("h1", view.title), fullPanel);
      put(main, h("header.stack.tight", title, stages.steps, stages.next), banner, study.element, handover);
    }
    stages.update(view);
    study.update(view);
    showHandover();
  }

  function onError(error) {
    if (error && !study) put(main, failure(error));
    else draw(banner, [error?.code, error?.message], () => error && failure(error));
  }

  // The learner's answer is not in the message: the tutor reads it from the lesson, where it is marked as data.
  async function onAttempt(id) {
    if (view.demo) return;
    const content = [{ type: "text", text: t("sent", { id }) }];
    const { isError } = await requestHost("ui/message", { role: "user", content }).catch(() => ({ isError: true }));
    announced = { id, isRefused: Boolean(isError) };
    showHandover();
  }

  /** Claude leaves our message in the chat box and does not tell us, so this stays until the tutor has done something. */
  function showHandover() {
    const attempt = view.attempts.find(({ id }) => id === announced?.id);
    const isLatest = attempt && view.progress.lastAttemptId === attempt.id && view.progress.status !== "completed";
    const isWaiting =
      isLatest && !attempt.review && view.blocks.every(({ createdAt }) => createdAt <= attempt.createdAt);
    draw(handover, isWaiting && announced, () => {
      if (!isWaiting) return null;
      return announced.isRefused ? notice("warn", t("tellTutor")) : notice("plain", t("sendFromChatBox"));
    });
  }
}

chooseLanguage(...navigator.languages);
document.body.append(main);
put(main, waiting(t("loading")));
connectToHost("gta7-city-study", main, {
  "ui/notifications/tool-input": onToolInput,
  "ui/notifications/tool-result": onToolResult,
  "ui/notifications/tool-cancelled": () => put(main, notice("plain", t("cancelled"))),
  "ui/resource-teardown": () => closing.abort(),
}).catch((error) => put(main, failure(error)));
