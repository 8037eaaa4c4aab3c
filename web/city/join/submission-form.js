// The form with which an author checks, previews, submits and changes an entity.

import { actionButton, field, form, optionalField } from "../../common/controls.js";
import { focusOn, h, put } from "../../common/dom.js";
import { failure, notice, outcomeArea } from "../../common/states.js";
import { keepDraft, readStored, setValue, writeStored } from "../../common/storage.js";
import { callTool } from "../api.js";
import { renderAnswer } from "../errand/answer.js";
import { createHintsEditor } from "../hints-editor.js";
import { idFromName, idInput } from "../ids.js";
import { formatTags, readTags, renderTagsField } from "../tags-field.js";
import { forgetReceipt, newReceipt, readReceipt, saveReceipt } from "./receipts.js";
import { renderReport, renderSuggestedHints } from "./report.js";
import { t } from "./strings.js";

/** `preview` is the element that shows a previewed answer. `onSent` runs whenever a submission may have been stored. */
export function createSubmissionForm({ preview, onSent }) {
  const inputs = {
    name: h("input", { required: true, maxlength: 120 }),
    id: idInput({ required: true }),
    endpoint: h("input", { required: true, type: "url", placeholder: "https://example.com/mcp" }),
    tags: h("input", { autocapitalize: "off" }),
    description: h("textarea", { rows: 2, maxlength: 1000 }),
    contact: h("input", { maxlength: 200, name: "contato" }),
  };
  for (const [name, input] of Object.entries(inputs)) {
    input.name ||= name;
    keepDraft(input, `join.${name}`);
  }
  const saveHints = () => writeStored("join.hints", hints.read());
  const hints = createHintsEditor(readStored("join.hints", {}), saveHints);
  const sentence = keepDraft(h("input", { maxlength: 2000, placeholder: t("previewExample") }), "join.preview");
  const checkButton = h("button", t("checkOnly"));
  const changing = h("div");

  const approvedIds = new Set();

  // The id follows the name until it is typed over, submitted, or opened for a change.
  let suggestedId = readReceipt(inputs.id.value) ? "" : idFromName(inputs.name.value);
  inputs.name.addEventListener("input", () => {
    if (![suggestedId, ""].includes(inputs.id.value)) return;
    suggestedId = idFromName(inputs.name.value);
    setValue(inputs.id, suggestedId);
  });
  inputs.id.addEventListener("input", showWhatIsChanged);

  function showWhatIsChanged() {
    const id = inputs.id.value;
    const startAnother = h("button.small", { type: "button", onclick: () => edit({}) }, t("startAnother"));
    const text = t(approvedIds.has(id) ? "alreadyApproved" : "changing", { id });
    put(changing, readReceipt(id) && notice("plain", h("div.row.spread", text, startAnother)));
  }

  function noteApproval(id) {
    approvedIds.add(id);
    showWhatIsChanged();
  }

  /** A blank optional field erases what is stored only if this form once showed that value. */
  function readEntity() {
    const shown = readStored("join.shown", {});
    const optional = {
      tags: readTags(inputs.tags.value),
      description: inputs.description.value.trim(),
      contato: inputs.contact.value.trim(),
      hints: hints.read(),
    };
    const wasShown = (name) => shown.id === inputs.id.value && !isBlank(shown[name]);
    const given = Object.entries(optional).filter(([name, value]) => !isBlank(value) || wasShown(name));
    const { id, name, endpoint } = inputs;
    return { id: id.value, name: name.value.trim(), endpoint: endpoint.value, ...Object.fromEntries(given) };
  }

  function check(values) {
    const entity = readEntity();
    return callTool("submit_entity", { ...entity, receipt: readReceipt(entity.id), dryRun: true, ...values });
  }

  /** The receipt is saved before it is sent, so that a reload or a lost reply cannot lock the author out. */
  async function submit() {
    const entity = readEntity();
    const held = readReceipt(entity.id);
    const receipt = held ?? newReceipt();
    saveReceipt(entity.id, receipt);
    try {
      const report = await callTool("submit_entity", { ...entity, receipt });
      saveReceipt(entity.id, report.receipt);
      writeStored("join.shown", entity);
      return report;
    } catch (error) {
      const wasRefused = error.details?.status < 500 || error.code?.startsWith("entity_");
      if (wasRefused && !held) forgetReceipt(entity.id);
      throw error;
    } finally {
      if (readReceipt(entity.id)) suggestedId = "";
      showWhatIsChanged();
      onSent();
    }
  }

  async function send(outcome, button) {
    preview.hidden = true;
    try {
      const report = await (button === checkButton ? check() : submit());
      hints.suggestTools(report.tools.map(({ name }) => name));
      put(outcome, renderReport(report, renderNewHints(report.hints)));
    } catch (error) {
      // A server with no clear storefront is refused with the hints that would let it in.
      if (!error.details?.hints) throw error;
      put(outcome, h("div.stack", failure(error), renderNewHints(error.details.hints)));
    }
    focusOn(outcome);
  }

  function renderNewHints(suggested = {}) {
    return renderSuggestedHints(hints.notYetGiven(suggested), useHints);
  }

  function useHints(suggested) {
    hints.add(suggested);
    saveHints();
    hints.element.querySelector("summary").focus();
  }

  async function showPreview() {
    preview.hidden = true;
    if (!element.reportValidity()) return;
    if (!sentence.value.trim()) setValue(sentence, inputs.name.value);
    const request = sentence.value;
    const { id, preview: answer } = await check({ preview: request });
    const isIncluded = [...answer.results, ...answer.waiting].some(({ entityId }) => entityId === id);
    put(
      preview,
      h("h2", t("previewOf", { request })),
      notice(isIncluded ? "good" : "warn", t(isIncluded ? "previewIncludes" : "previewLeavesOut")),
      h("div.answer-body", renderAnswer(answer)),
    );
    preview.hidden = false;
    focusOn(preview);
  }

  /** Fills the form with a stored submission. */
  function edit(submission) {
    const { id, name, endpoint, description, contato: contact, tags = [] } = submission;
    const values = { name, id, endpoint, description, contact, tags: formatTags(tags) };
    for (const [key, value] of Object.entries(values)) setValue(inputs[key], value ?? "");
    suggestedId = "";
    hints.write(submission.hints);
    saveHints();
    writeStored("join.shown", submission);
    put(element.lastChild);
    preview.hidden = true;
    inputs.name.focus();
  }

  const previewOutcome = outcomeArea();
  const previewButton = actionButton("button", t("preview"), previewOutcome, showPreview);
  sentence.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    previewButton.click();
  });

  const fields = [
    changing,
    h("div.pair", field(t("name"), inputs.name), field(t("id"), inputs.id, t("idHelp"))),
    field(t("endpoint"), inputs.endpoint, t("endpointHelp")),
    renderTagsField(inputs.tags, t("tagsHelp")),
    optionalField(t("description"), inputs.description),
    optionalField(t("contact"), inputs.contact, t("contactHelp")),
    hints.element,
    h("div.field-with-button", optionalField(t("previewSentence"), sentence), previewButton),
    previewOutcome,
    // Enter presses the first of these.
    h("div.row", h("button.primary", t("submit")), checkButton),
  ];
  const element = form("form.card.stack", fields, send);
  showWhatIsChanged();
  return { element, edit, noteApproval };
}

const isBlank = (value) => Object.keys(value ?? "").length === 0;
