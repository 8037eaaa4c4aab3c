// The middle surface. Messages go to the built-in tutor where there is one, and otherwise wait for the MCP tutor.

import { draw, h } from "../common/dom.js";
import { empty } from "../common/states.js";
import { createComposer } from "./composer.js";
import { howToConnect, howToTurnOnChat } from "./connect.js";
import { t } from "./strings.js";
import { createTranscript } from "./transcript.js";
import { createTurns } from "./turns.js";

export function createConversation({ key, title, demo }, { transport, refresh, showInStudy, notebook }) {
  const aside = h("div.aside");
  const transcript = createTranscript(showInStudy, aside);
  const turns = createTurns(transport, refresh);
  let builtIn = false;
  const composer = createComposer(key, (body) =>
    builtIn ? turns.say(body) : transport.message(body).finally(refresh),
  );
  const foot = demo
    ? h("p.muted.small", t("demoHasNoTutor"), " ", h("a", { href: "#" }, t("startOwn")))
    : [turns.element, composer.element];
  const element = h(
    "section.conversation",
    { "aria-label": t("conversation") },
    transcript.element,
    h("div.foot", foot),
  );

  function whereTheTutorIs(agent, untouched) {
    // Nothing is owed in a lesson that was started over MCP: its tutor is already at work.
    if (untouched && !agent.session.waiting) return empty("chat", t("tutorStarting"), t("tutorStartingText"));
    if (builtIn || demo) return null;
    const request = notebook ? t("continueWithCode", { title, notebook }) : t("continue", { title });
    const how = h("div.card.stack", howToConnect(request), howToTurnOnChat(agent));
    if (untouched) return [empty("chat", t("noTutor"), t("noTutorText")), how];
    return h("details.muted.small", h("summary", t("messagesWait")), how);
  }

  function update(view) {
    const { agent, plan, blocks } = view;
    builtIn = agent.enabled;
    const untouched = !plan && blocks.every(({ role }) => role === "learner");
    draw(aside, [builtIn, untouched, untouched && agent.session.waiting], () => whereTheTutorIs(agent, untouched));
    for (const part of [turns, composer, transcript]) part.update(view);
  }

  return { element, update, oweTurn: turns.owe };
}
