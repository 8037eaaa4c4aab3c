// The built-in tutor's turns: asking for one, showing its phase, cancelling it and trying it again.
// The server runs a turn only within a request, so the panel asks for each one. Opening a lesson never does.

import { actionButton } from "../common/controls.js";
import { draw, h, put } from "../common/dom.js";
import { failure, notice, outcomeArea, waiting } from "../common/states.js";
import { t } from "./strings.js";

const FIRST_LOOK_MS = 250;

export function createTurns(transport, refresh) {
  const status = h("div", { "aria-live": "polite" });
  const clock = h("span.muted.small", { "aria-hidden": true });
  const outcome = outcomeArea();
  const cancelButton = actionButton("button.quiet.small", t("cancel"), outcome, cancel);
  const running = h("div.row", clock, cancelButton);
  let agent = null;
  let isAsking = false;
  /** A turn is to be asked for as soon as the tutor is free. */
  let isQueued = false;
  /** Why the last request failed, with the run that was the latest then. A newer run makes it stale. */
  let refusal = null;

  function cancel() {
    isQueued = false;
    return transport.cancel().finally(refresh);
  }

  async function ask(turn) {
    const { startedAt } = agent.session;
    isAsking = true;
    isQueued = false;
    refusal = null;
    render();
    setTimeout(refresh, FIRST_LOOK_MS);
    try {
      await transport.chat(turn);
    } catch (error) {
      // A message that was not saved is the composer's to report: it still holds the text.
      if (turn.body && !error.details?.saved) throw error;
      if (error.code === "conflict") isQueued = true;
      else refusal = { error, startedAt };
    } finally {
      await refresh();
      isAsking = false;
      askIfQueued();
    }
  }

  function askIfQueued() {
    if (isQueued && agent.enabled && !isAsking && !agent.session.active) {
      isQueued = false;
      if (agent.session.waiting) ask({ retry: true });
    }
    render();
  }

  function render() {
    const { phase, active, lastError, startedAt, waiting: unanswered } = agent.session;
    const again = (label) => h("button", { type: "button", onclick: () => ask({ retry: true }) }, t(label));
    const refused = refusal?.startedAt === startedAt ? refusal?.error : null;
    const error = refused ?? (phase === "failed" && { code: "agent_failed", message: lastError });
    running.hidden = !active;
    if (active) put(clock, t("seconds", { n: Math.max(0, Math.round((Date.now() - new Date(startedAt)) / 1000)) }));
    draw(status, [phase, active, isAsking, unanswered, error.code, error.message], () => {
      if (active || isAsking) return waiting(t(`phase.${active ? phase : "connecting"}`));
      if (!agent.enabled || !unanswered) return null;
      if (error) return failure(error, h("p", t("nothingLost")), again("retry"));
      return notice(
        "plain",
        h("p", t(phase === "cancelled" ? "cancelled" : "tutorOwes")),
        again(phase === "cancelled" ? "retry" : "askTutor"),
      );
    });
  }

  return {
    element: h("div.stack.tight", h("div.turn", status, running), outcome),
    send: ask,
    /** Asks for a turn as soon as the tutor is free. */
    request() {
      isQueued = true;
      askIfQueued();
    },
    update(view) {
      const { phase } = view.agent.session;
      if (phase !== agent?.session.phase) {
        put(outcome);
        if (phase === "cancelled" && agent?.session.active) isQueued = false; // Perhaps from another tab.
      }
      agent = view.agent;
      askIfQueued();
    },
  };
}
