// For an entity's author: the form to check and submit a server, and the state of a submission.

import { field, form, optionalField } from "../common/controls.js";
import { focusOn, h, put } from "../common/dom.js";
import { badge } from "../common/states.js";
import { keepDraft, readStored, writeStored, setValue } from "../common/storage.js";
import { ID_RULE, TAGS, idFrom, tagName, wordsIn } from "./facts.js";
import { reportOf } from "./report.js";
import { t } from "./strings.js";
import { callTool } from "./tools.js";

const TONES = { pending: "warn", approved: "good", denied: "bad", unknown: "plain" };

export function join() {
  const steps = ["joinStep.serve", "joinStep.check", "joinStep.wait"].map((step) => h("li", t(step)));
  return h(
    "div.wrap.view",
    h("header.stack.tight", h("h1", t("joinTitle")), h("p.lead.muted", t("joinLead"))),
    h(
      "div.columns",
      submissionForm(),
      h("div.stack", h("section.card.stack.tight", h("h2", t("howItWorks")), h("ol.steps", steps)), statusForm()),
    ),
  );
}

function submissionForm() {
  const drafted = (name, tag, attributes) => keepDraft(h(tag, attributes), `join.${name}`);
  const name = drafted("name", "input", { required: true, maxlength: 120 });
  const id = drafted("id", "input", { required: true, ...ID_RULE });
  const description = drafted("description", "textarea", { rows: 2, maxlength: 1000 });
  const tags = drafted("tags", "input", { required: true, autocapitalize: "off" });
  const contact = drafted("contact", "input", { maxlength: 200 });
  const endpoint = drafted("endpoint", "input", {
    required: true,
    type: "url",
    placeholder: "https://example.com/mcp",
  });
  const receipt = h("input", { autocomplete: "off", spellcheck: "false" });
  const check = h("button", t("checkOnly"));

  let suggested = idFrom(name.value);
  name.addEventListener("input", () => {
    if (id.value === suggested) setValue(id, idFrom(name.value));
    suggested = idFrom(name.value);
  });

  async function submit(outcome, button) {
    const entity = {
      id: id.value,
      name: name.value,
      endpoint: endpoint.value,
      tags: wordsIn(tags.value),
      description: description.value,
      contato: contact.value,
    };
    const held = receipt.value.trim() || readStored(`receipt.${entity.id}`, undefined);
    const report = await callTool("submit_entity", { ...entity, receipt: held, dryRun: button === check });
    if (report.receipt) writeStored(`receipt.${entity.id}`, report.receipt);
    put(outcome, reportOf(report));
    focusOn(outcome);
  }

  const fields = [
    h("div.pair", field(t("name"), name), field(t("id"), id, t("idHelp"))),
    field(t("endpoint"), endpoint, t("endpointHelp")),
    h("div.stack.tight", field(t("tags"), tags, t("tagsHelp")), tagPicker(tags)),
    optionalField(t("description"), description),
    optionalField(t("contact"), contact, t("contactHelp")),
    h("details", h("summary.muted.small", t("changing")), optionalField(t("receipt"), receipt, t("receiptFieldHelp"))),
    h("div.row", check, h("button.primary", t("submit"))),
  ];
  return form("form.card.stack", fields, submit);
}

/** The usual tags, one click each. The field takes others too, as a keeper can add some. */
function tagPicker(input) {
  function toggle(tag) {
    const chosen = wordsIn(input.value);
    setValue(input, (chosen.includes(tag) ? chosen.filter((each) => each !== tag) : [...chosen, tag]).join(", "));
  }
  const buttons = TAGS.map((tag) => h("button.small", { type: "button", onclick: () => toggle(tag) }, tagName(tag)));
  const mark = () =>
    buttons.forEach((button, index) => (button.ariaPressed = String(wordsIn(input.value).includes(TAGS[index]))));
  input.addEventListener("input", mark);
  mark();
  return h("div.row.examples", buttons);
}

function statusForm() {
  const id = h("input", { required: true, ...ID_RULE });
  async function look(outcome) {
    const { status, reason } = await callTool("submission_status", { id: id.value });
    put(
      outcome,
      h(
        "div.stack.tight",
        h("p", badge(TONES[status], t(`submission.${status}`))),
        reason && h("blockquote.theirs.verbatim", reason),
      ),
    );
  }
  return form(
    "form.card.stack.tight",
    [h("h2", t("alreadySent")), field(t("submissionId"), id), h("button", t("lookUp"))],
    look,
  );
}
