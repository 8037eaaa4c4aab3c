// The middle surface. Messages go to the built-in tutor where there is one, and otherwise wait for the MCP tutor.

import { draw, h } from "../common/dom.js";
import { empty } from "../common/states.js";
import { createComposer } from "./composer.js";
import { howToConnect, howToTurnOnChat } from "./connect.js";
import { isOwnMachine } from "./library.js";
import { t } from "./strings.js";
import { createTranscript } from "./transcript.js";
import { createTurns } from "./turns.js";

export function createConversation({ key, title, demo }, { transport, refresh, showInStudy, library }) {
  const aside = h("div.aside");
  const transcript = createTranscript(showInStudy, aside);
  const turns = createTurns(transport, refresh);
  const statusSlot = h("div", turns.element);
  let builtIn = false;
  const composer = createComposer(key, (message) =>
    builtIn ? turns.send(message) : transport.message(message).finally(refresh),
  );
  const foot = demo
    ? h("p.muted.small", t("demoHasNoTutor"), " ", h("a", { href: "#" }, t("startOwn")))
    : [statusSlot, composer.element];
  const element = h(
    "section.conversation",
    { "aria-label": t("conversation") },
    transcript.element,
    h("div.foot", foot),
  );

  function whereTheTutorIs(agent, untouched, notebook) {
    // Nothing is owed in a lesson that was started over MCP: its tutor is already at work.
    if (untouched && !agent.session.waiting) return empty("chat", t("tutorStarting"), t("tutorStartingText"));
    if (builtIn || demo) return null;
    const request = notebook ? t("continueWithCode", { title, notebook }) : t("continue", { title });
    const codeIsMissing = !notebook && !isOwnMachine && h("p.muted.small", t("codeIsMissing"));
    const how = h("div.card.stack", howToConnect(request), codeIsMissing, howToTurnOnChat(agent));
    if (untouched) return [empty("chat", t("noTutor"), t("noTutorText")), how];
    return h("details.muted.small", h("summary", t("messagesWait")), how);
  }

  function update(view) {
    const { agent, plan, blocks } = view;
    builtIn = agent.enabled;
    const untouched = !plan && blocks.every(({ role }) => role === "learner");
    const notebook = library.codeHolding(key);
    const state = [builtIn, untouched, untouched && agent.session.waiting, notebook];
    draw(aside, state, () => whereTheTutorIs(agent, untouched, notebook));
    for (const part of [turns, composer, transcript]) part.update(view);
  }

  /** Shows what the built-in tutor is doing in another place, or back here with none. */
  function moveStatusTo(place = statusSlot) {
    if (turns.element.parentNode !== place) place.append(turns.element);
  }

  return { element, update, moveStatusTo, requestTurn: turns.request };
}
