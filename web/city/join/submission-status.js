// The submissions whose receipts this browser holds, and the box that finds one by its id or receipt.

import { confirmButton, copyable, field, form } from "../../common/controls.js";
import { h, put } from "../../common/dom.js";
import { badge, failure, outcomeArea } from "../../common/states.js";
import { callTool } from "../api.js";
import { forgetReceipt, idsWithReceipts, looksLikeReceipt, readReceipt, saveReceipt } from "./receipts.js";
import { t } from "./strings.js";

const TONES = { pending: "warn", approved: "good", denied: "bad", unknown: "plain" };

/** `onEdit` gets a stored submission that its author wants to change, and `onApproved` the id of one that joined. */
export function createSubmissionStatus({ onEdit, onApproved }) {
  const list = h("ul.rows.bare");
  const own = h("section.card.stack.tight", { "aria-label": t("yours"), hidden: true }, h("h2", t("yours")), list);
  const input = h("input", { required: true, maxlength: 200, autocapitalize: "off", spellcheck: "false" });

  async function lookUp(outcome) {
    const text = input.value.trim().toLowerCase();
    const found = await callTool("submission_status", looksLikeReceipt(text) ? { receipt: text } : { id: text });
    if (found.submission) saveReceipt(found.id, text);
    load();
    if (!found.submission) return put(outcome, renderStatus(found));
    put(outcome, h("p.small", t("receiptFound", found)));
    onEdit(found.submission);
  }

  function renderOwn(id) {
    const receipt = readReceipt(id);
    const status = h("div.stack.tight");
    const outcome = outcomeArea();
    const readStatus = () => callTool("submission_status", { id, receipt });

    function showStatus(found) {
      if (found.status === "approved") return showApproval(found);
      const edit = h("button.small", { type: "button", onclick: () => onEdit(found.submission) }, t("change"));
      put(status, renderStatus(found, found.submission && edit));
    }

    /** The receipt of an approved submission opens nothing. */
    function showApproval(found) {
      const dismiss = h("button.quiet.small", { type: "button", onclick: forget }, t("dismiss"));
      put(status, renderStatus(found, dismiss));
      receiptPart.remove();
      onApproved(id);
    }

    function forget() {
      forgetReceipt(id);
      load();
    }

    readStatus().then(showStatus, (error) => put(status, failure(error)));
    const labels = { question: t("reallyForget"), yes: t("forgetReceipt"), no: t("keep") };
    const receiptPart = h(
      "div.stack.tight.receipt",
      h("span.eyebrow", t("receipt")),
      copyable(receipt),
      confirmButton("button.quiet.small", t("forgetReceipt"), labels, outcome, forget),
      outcome,
    );
    return h("li.stack.tight", h("strong", id), status, receiptPart);
  }

  function load() {
    const ids = idsWithReceipts();
    own.hidden = !ids.length;
    put(list, ids.map(renderOwn));
    put(lookUpForm.lastChild);
  }

  const fields = [
    h("h2", t("alreadySent")),
    field(t("idOrReceipt"), input, t("idOrReceiptHelp")),
    h("button", t("lookUp")),
  ];
  const lookUpForm = form("form.card.stack.tight", fields, lookUp);
  return { element: h("div.stack", own, lookUpForm), load };
}

function renderStatus({ status, reason }, button) {
  return h(
    "div.stack.tight",
    h("div.row.spread", badge(TONES[status], t(`submission.${status}`)), button),
    reason && h("blockquote.theirs.verbatim", reason),
  );
}
