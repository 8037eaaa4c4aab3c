// The parts of the candidate's page that explain things: what is logged, the project, and the assistant.

import { actionButton, copyable } from "../common/controls.js";
import { h } from "../common/dom.js";
import { icon } from "../common/icons.js";
import { outcomeArea } from "../common/states.js";
import { saveFile } from "../interview/page.js";
import { callInvitation } from "./api.js";
import { t } from "./strings.js";

export function step(number, title, ...content) {
  return h("section.card.stack", h("h2.step", h("span.number", { "aria-hidden": true }, number), title), content);
}

export function whatIsLogged() {
  const list = (title, keys) => {
    const items = keys.map((key) => h("li", t(key)));
    return h("div.stack.tight", h("h3.eyebrow", t(title)), h("ul.plain", items));
  };
  return h(
    "section.card.stack",
    h("h2", t("loggedTitle")),
    h(
      "div.columns",
      list("seen", ["seenCalls", "seenHints", "seenRuns", "seenWork"]),
      list("notSeen", ["notSeenChat", "notSeenScreen", "notSeenReview"]),
    ),
  );
}

export function getProject({ exercise, todos, testCommand, startedAt, minutes, isOver }, onDownloaded) {
  const outcome = outcomeArea();
  async function download() {
    saveFile(`${exercise}.zip`, await callInvitation("skeleton", {}, { asBlob: true }));
    await onDownloaded();
  }
  const firstLabel = minutes ? "startAndDownload" : "download";
  const button = startedAt
    ? actionButton("button", t("downloadAgain"), outcome, download)
    : actionButton("button.primary", [icon("play"), t(firstLabel)], outcome, download);
  const todoRows = todos.map(({ title, summary }) => h("li", h("strong", title), summary && ` — ${summary}`));
  return step(
    1,
    t("projectTitle"),
    h("p", t("projectLead")),
    todos.length > 0 && [h("ol.plain", todoRows), h("div.stack.tight", h("p", t("runTests")), copyable(testCommand))],
    !isOver && button,
    outcome,
  );
}

export function connectAssistant({ url, hintsInOrder }) {
  const client = (name, ...content) => h("details.fold", h("summary", h("span", name)), h("div.stack.tight", content));
  const json = (key) => JSON.stringify({ [key]: { tutor: { type: "http", url } } });
  return step(
    2,
    t("connectTitle"),
    h("p", t("connectLead"), " ", hintsInOrder && t("hintsInOrder")),
    copyable(url),
    h(
      "div.stack.tight",
      client("Claude Code", h("p", t("claudeCode")), copyable(`claude mcp add --transport http tutor ${url}`)),
      client("ChatGPT, Claude", h("p", t("connector"))),
      client("Codex", h("p", t("inTerminal")), copyable(`codex mcp add tutor --url ${url}`)),
      client("Cursor", h("p", t("saveAs", { file: ".cursor/mcp.json" })), copyable(json("mcpServers"))),
      client("VS Code", h("p", t("saveAs", { file: ".vscode/mcp.json" })), copyable(json("servers"))),
    ),
    h("p.muted.small", t("keepPrivate")),
  );
}
