// Where a lesson begins: the form, the demo, a tutor in another window, or a resume code.

import { actionButton, copyable, field, form, iconButton, optionalField } from "../common/controls.js";
import { draw, h, put } from "../common/dom.js";
import { currentLanguage } from "../common/i18n.js";
import { icon } from "../common/icons.js";
import { notice, outcomeArea } from "../common/states.js";
import { keepDraft, setValue } from "../common/storage.js";
import { howToConnect, howToTurnOnChat } from "./connect.js";
import { resumeCodes } from "./library.js";
import { pendingRequest } from "./requests.js";
import { t } from "./strings.js";
import { server } from "./transport.js";

const LEVELS = ["beginner", "intermediate", "advanced"];
const DEMOS = ["maths", "python", "html"];

/** `open` goes to a lesson that was just made. */
export function home(library, open, signal) {
  return h(
    "div.page",
    h("header.stack.tight", h("h1", t("homeTitle")), h("p.lead.muted", t("homeLead"))),
    h(
      "div.home",
      lessonForm(library, open),
      h(
        "div.stack",
        demoCard(library, open),
        h("section.card.stack.tight", h("h2", t("connectTitle")), howToConnect(t("teachMe"))),
      ),
    ),
    notebookCard(library, signal),
  );
}

function lessonForm(library, open) {
  const title = keepDraft(h("input", { required: true, maxlength: 240, placeholder: t("topicExample") }), "new.title");
  const goal = keepDraft(
    h("textarea", { required: true, rows: 3, maxlength: 12_000, placeholder: t("goalExample") }),
    "new.goal",
  );
  const known = keepDraft(h("textarea", { rows: 2, maxlength: 2000 }), "new.known");
  const level = h(
    "select",
    LEVELS.map((value) => h("option", { value }, t(`level.${value}`))),
  );
  const minutes = h("input", { type: "number", min: 10, max: 480, placeholder: 30 });
  const word = h("input", { type: "password", autocomplete: "off" });
  const tutor = h("div");
  const pending = pendingRequest("lesson");

  server.agent().then(
    (agent) => put(tutor, whoTeaches(agent, word)),
    () => {}, // Starting the lesson will say what is wrong.
  );

  async function start() {
    const learnerProfile = {
      priorKnowledge: known.value.trim() || undefined,
      timeAvailableMinutes: minutes.valueAsNumber || undefined,
    };
    const topic = { title: title.value, goal: goal.value, level: level.value, learnerProfile };
    // The title and the goal are what a reload brings back.
    const requestId = pending.idFor(`${topic.title}\n${topic.goal}`);
    const lesson = await library.startLesson({ ...topic, requestId, palavra_magica: word.value || undefined });
    pending.clear();
    for (const control of [title, goal, known]) setValue(control, "");
    open(lesson);
  }

  const fields = [
    field(t("topic"), title),
    field(t("goal"), goal),
    optionalField(t("known"), known),
    h("div.pair", field(t("level"), level), optionalField(t("minutes"), minutes)),
    tutor,
    h("button.primary", t("start"), icon("arrow")),
  ];
  return form("form.card.stack", fields, start);
}

function whoTeaches(agent, word) {
  if (agent.needsMagicWord) return optionalField(t("magicWord"), word, t("chatNeedsWord"));
  return agent.enabled ? h("p.muted.small", t("taughtBy", agent)) : howToTurnOnChat(agent);
}

function demoCard(library, open) {
  const outcome = outcomeArea();
  const pending = pendingRequest("demo");
  async function start(subject) {
    const language = currentLanguage();
    const lesson = await library.startDemo({ subject, language, requestId: pending.idFor(subject + language) });
    pending.clear();
    open(lesson);
  }
  const demoButton = (subject) =>
    actionButton("button", [icon("play"), t(`demo.${subject}`)], outcome, () => start(subject));
  return h(
    "section.card.demo.stack.tight",
    h("h2", t("demoTitle")),
    h("p", t("demoText")),
    DEMOS.map(demoButton),
    outcome,
  );
}

function notebookCard(library, signal) {
  const mine = h("div.stack.tight");
  function codeRow(code) {
    const onclick = () => confirm(t("forgetCodeQuestion", { code })) && library.forgetNotebook(code);
    return h("div.code-row", copyable(code), iconButton("close", t("forgetCode", { code }), { onclick }));
  }
  function showCodes() {
    draw(mine, resumeCodes(), (codes) => [
      h("h2", t("notebook")),
      h("p.muted", t(codes.length ? "notebookText" : "noNotebook")),
      codes.map(codeRow),
      codes.length > 1 && h("p.muted.small", t("firstNotebookIsUsed")),
    ]);
  }
  library.onChange(showCodes, { signal });
  showCodes();
  const code = h("input", { required: true, autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  async function resume(outcome) {
    const lessons = await library.addNotebook(code.value.trim());
    if (lessons === null) return put(outcome, notice("bad", t("noSuchNotebook")));
    put(outcome, notice("good", t("resumed", { n: lessons })));
    code.value = "";
  }
  return h(
    "section.home.notebook",
    mine,
    form("form.stack.tight", [field(t("resumeCode"), code), h("button", t("resume"))], resume),
  );
}
