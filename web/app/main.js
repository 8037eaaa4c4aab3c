// Study inside ChatGPT or Claude. The host carries its tool calls, and an attempt starts the tutor's next turn.

import { draw, h, put } from "../common/dom.js";
import { callTool, connectToHost, readToolResult, requestHost } from "../common/host.js";
import { chooseLanguage } from "../common/i18n.js";
import { icon } from "../common/icons.js";
import { failure, notice, outcomeArea, waiting } from "../common/states.js";
import { follow } from "../study/polling.js";
import { createStages } from "../study/stages.js";
import { createStudy } from "../study/study.js";
import { t } from "./strings.js";

// A long chat holds many of these views, and the old ones should fall silent.
const SLEEP_AFTER_MS = 180_000;

const main = h("main");
let closing = new AbortController();

function onToolResult(result) {
  closing.abort();
  closing = new AbortController();
  try {
    showLesson(readToolResult(result));
  } catch (error) {
    put(main, failure(error));
  }
}

function showLesson({ key, url, title }) {
  const transport = {
    attempt: (attempt) => callTool("tutor_app_attempt", { key, ...attempt }),
    hint: (wanted) => callTool("tutor_app_hint", { key, ...wanted }),
    loadCodeMirror: async () => window.codemirror,
  };
  const [banner, handover] = [outcomeArea(), outcomeArea()];
  const body = h("div", waiting(t("loading")));
  const stages = createStages();
  const refresh = follow(() => callTool("tutor_app_view", { key }), {
    onView,
    onTrouble,
    signal: closing.signal,
    sleepAfterMs: SLEEP_AFTER_MS,
  });
  const study = createStudy({ key, url }, { transport, refresh, onAttempt, standsAlone: true });

  function onView(view) {
    if (!study.element.isConnected) put(body, study.element);
    stages.update(view);
    study.update(view);
  }

  function onTrouble(error) {
    draw(banner, [error?.code, error?.message], () => error && failure(error));
  }

  // The learner's answer is not in the message: the tutor reads it from the lesson, where it is marked as data.
  async function onAttempt({ id }) {
    const content = [{ type: "text", text: t("sent", { id }) }];
    const { isError } = await requestHost("ui/message", { role: "user", content }).catch(() => ({ isError: true }));
    put(handover, isError && notice("warn", t("tellTutor")));
  }

  const fullPanel = h("a.button.quiet.small", { href: url }, t("fullPanel"), icon("external"));
  put(
    main,
    h("header.stack.tight", h("div.row.spread", h("h1", title), fullPanel), stages.steps, stages.next),
    banner,
    body,
    handover,
  );
}

chooseLanguage(...navigator.languages);
document.body.append(main);
put(main, waiting(t("loading")));
connectToHost("gta7-city-study", main, {
  "ui/notifications/tool-result": onToolResult,
  "ui/notifications/tool-cancelled": () => put(main, notice("plain", t("cancelled"))),
  "ui/resource-teardown": () => closing.abort(),
}).catch((error) => put(main, failure(error)));
