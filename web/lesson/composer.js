// The message box. What was typed leaves it only once the lesson shows the message, so no failure can lose it.

import { h, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { outcomeArea, whileBusy } from "../common/states.js";
import { keepDraft, setValue } from "../common/storage.js";
import { pendingRequest } from "./requests.js";
import { t } from "./strings.js";

const MAX_MESSAGE = 12_000;
const SUGGESTIONS = ["suggest.ready", "suggest.example", "suggest.again"];

/** `deliver({ body, requestId })` resolves once the message is stored and, with the built-in chat, answered. */
export function createComposer(key, deliver) {
  const box = keepDraft(
    h("textarea", {
      rows: 1,
      maxlength: MAX_MESSAGE,
      "aria-label": t("message"),
      placeholder: t("messageHere"),
      onkeydown,
    }),
    `message.${key}`,
  );
  const button = h(
    "button.primary",
    { type: "button", "aria-label": t("sendMessage"), onclick: () => send(box.value) },
    icon("send"),
  );
  const suggestions = h(
    "div.row.suggestions",
    SUGGESTIONS.map((name) => h("button.small", { type: "button", onclick: () => suggest(name) }, t(name))),
  );
  const outcome = outcomeArea();
  const pending = pendingRequest(`message.${key}`);
  let lastSentId = null;
  let tutorBusy = false;

  function onkeydown(event) {
    // On a touch keyboard, Enter is the only way to start a new line.
    if (event.key !== "Enter" || event.shiftKey || event.isComposing || matchMedia("(pointer: coarse)").matches) return;
    event.preventDefault();
    send(box.value);
  }

  function suggest(name) {
    button.focus(); // The suggestions are about to go.
    send(t(name));
  }

  function send(body) {
    if (!body.trim() || tutorBusy) return;
    whileBusy(button, outcome, async () => {
      const requestId = pending.idFor(body);
      lastSentId = requestId;
      const isStillPending = () => pending.read()?.requestId === requestId;
      try {
        await deliver({ body, requestId });
        if (isStillPending()) confirmPending();
      } catch (error) {
        if (isStillPending()) throw error; // Otherwise only the reply was lost, and the lesson shows the message.
      }
    });
  }

  function confirmPending() {
    const { content } = pending.read();
    pending.clear();
    if (box.value.startsWith(content)) setValue(box, box.value.slice(content.length).trimStart());
  }

  function update({ blocks, progress, agent }) {
    const hasArrived = (id) => id && blocks.some(({ requestId }) => requestId === id);
    if (hasArrived(pending.read()?.requestId)) confirmPending();
    if (hasArrived(lastSentId)) put(outcome);
    tutorBusy = agent.session.active;
    button.classList.toggle("held", tutorBusy);
    suggestions.hidden =
      !agent.enabled || tutorBusy || agent.session.waiting || progress.status !== "ready_for_activity";
  }

  return { element: h("div.stack.tight", suggestions, outcome, h("div.composer", box, button)), update };
}
