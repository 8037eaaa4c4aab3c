// The question box, and the place for its answer.

import { form } from "../common/controls.js";
import { focusOn, h, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { keepDraft, setValue } from "../common/storage.js";
import { answerOf } from "./answer.js";
import { skyline } from "./skyline.js";
import { t } from "./strings.js";
import { callTool } from "./tools.js";

const EXAMPLES = ["example.evening", "example.vegan", "example.free"];

export function askTheCity() {
  const box = keepDraft(
    h("input", {
      required: true,
      maxlength: 2000,
      autocomplete: "off",
      "aria-label": t("question"),
      placeholder: t("questionHere"),
    }),
    "question",
  );
  const answer = h("section.wrap.answer", { "aria-label": t("answer"), hidden: true });

  async function ask() {
    answer.ariaBusy = "true";
    try {
      put(answer, answerOf(await callTool("orchestrate", { request: box.value, today: today() })));
    } catch (error) {
      answer.hidden = true;
      throw error;
    } finally {
      answer.ariaBusy = null;
    }
    answer.hidden = false;
    focusOn(answer, { preventScroll: true });
    question.scrollIntoView({ block: "start" });
  }

  function example(name) {
    function onclick() {
      setValue(box, t(name));
      question.querySelector(".primary").click();
    }
    return h("button.small", { type: "button", onclick }, t(name));
  }

  const question = form(
    "form.question.stack",
    [
      h("div.ask-box", icon("search"), box, h("button.primary", t("ask"))),
      h("div.row.examples", EXAMPLES.map(example)),
    ],
    ask,
  );
  return [
    h("section.hero", h("div.wrap", h("h1", t("headline")), h("p.lead.muted", t("lead")), question), skyline()),
    answer,
  ];
}

/** "Tomorrow" is the visitor's tomorrow, wherever the server is. */
function today() {
  const now = new Date();
  return new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
