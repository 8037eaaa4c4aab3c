// The view for an entity's author: the form to check and submit a server, and the state of their submissions.

import { h } from "../../common/dom.js";
import { createSubmissionForm } from "./submission-form.js";
import { createSubmissionStatus } from "./submission-status.js";
import { t } from "./strings.js";

const STEPS = ["joinStep.serve", "joinStep.check", "joinStep.wait"];

export function createJoin() {
  const preview = h("section.stack.preview", { "aria-label": t("preview"), hidden: true });
  const form = createSubmissionForm({ preview, onSent: () => status.load() });
  const status = createSubmissionStatus({ onEdit: form.edit, onApproved: form.noteApproval });
  const steps = STEPS.map((step) => h("li", t(step)));
  const howItWorks = h("section.card.stack.tight", h("h2", t("howItWorks")), h("ol.steps", steps));
  const element = h(
    "div.wrap.view",
    h("header.stack.tight", h("h1", t("joinTitle")), h("p.lead.muted", t("joinLead"))),
    h("div.columns", form.element, h("div.stack", howItWorks, status.element)),
    preview,
  );
  return { element, load: status.load };
}
