// Invites candidates, one for each line. The server keeps no URL, so each is shown here until the page is closed.

import { copyable, field, form, optionalField } from "../common/controls.js";
import { h, put } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { notice } from "../common/states.js";
import { saveFile } from "../interview/page.js";
import { t } from "./strings.js";

const MAX_LABEL_LENGTH = 200;
const MAX_DAYS = 90;

export function inviteSection(api, catalog, onInvited) {
  const labels = h("textarea", { required: true, rows: 3 });
  const options = catalog.exercises.map(({ name }) => h("option", { value: name }, name));
  const exercise = h("select", options);
  const minutes = h("input", { type: "number", min: 1, step: "any", inputmode: "numeric" });
  const days = h("input", { type: "number", required: true, min: 0.1, max: MAX_DAYS, step: "any", value: 3 });
  const links = h("div.stack.tight");
  const invited = [];

  async function inviteAll(outcome) {
    const remaining = labels.value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean);
    if (remaining.some((label) => label.length > MAX_LABEL_LENGTH)) {
      return put(outcome, notice("bad", t("labelTooLong", { n: MAX_LABEL_LENGTH })));
    }
    const terms = { exercise: exercise.value, hours: days.valueAsNumber * 24, minutes: minutes.valueAsNumber || null };
    try {
      // The field keeps only those who are still to be invited, so trying again after a failure invites nobody twice.
      while (remaining.length) {
        const { url } = await api.callTool("invite_candidate", { label: remaining[0], ...terms });
        invited.push({ label: remaining.shift(), exercise: terms.exercise, url });
        labels.value = remaining.join("\n");
        put(links, describeLinks(invited));
        guardLinks(true);
      }
    } finally {
      onInvited();
    }
  }

  const fields = [
    field(t("who"), labels, t("whoHelp")),
    h(
      "div.columns",
      field(t("exercise"), exercise),
      optionalField(t("minutes"), minutes, t("minutesHelp")),
      field(t("days"), days),
    ),
    h("button.primary", t("createLinks")),
  ];
  return h(
    "details.fold",
    h("summary", icon("plus"), h("span", t("invite"))),
    h("div.stack", form("form.stack", fields, inviteAll), links),
  );
}

/** Has the browser ask before a reload, or a change of language, loses links that were not saved. */
export function guardLinks(areUnsaved) {
  window.onbeforeunload = areUnsaved ? (event) => event.preventDefault() : null;
}

function describeLinks(invited) {
  const rows = invited.map(({ label, url }) => h("li.stack.tight", h("strong", label), copyable(url)));
  function save() {
    saveFile("invitations.csv", toCsv(invited));
    guardLinks(false);
  }
  return [
    notice("warn", h("p", t("shownOnce")), h("button", { type: "button", onclick: save }, t("saveLinks"))),
    h("ul.bare.stack.links", rows.reverse()),
  ];
}

function toCsv(invited) {
  const rows = [["label", "exercise", "url"], ...invited.map(({ label, exercise, url }) => [label, exercise, url])];
  const text = rows.map((row) => `${row.map(toCell).join(",")}\r\n`).join("");
  return new Blob(["\uFEFF", text], { type: "text/csv" });
}

/** An apostrophe keeps a spreadsheet from taking the text for a formula, a number or a date. */
function toCell(text) {
  const safe = /^\s*[=+\-@＝＋－＠]|^[\s(]*\d[\d\s.,:/()%eE+-]*$/.test(text) ? `'${text}` : text;
  return `"${safe.replaceAll('"', '""')}"`;
}
