// The notebook page: what tutors remember about the learner, with ways to delete it, and the exports.

import { actionButton, copyable } from "../common/controls.js";
import { draw, h, put } from "../common/dom.js";
import { formatDate } from "../common/i18n.js";
import { icon } from "../common/icons.js";
import { empty, failure, outcomeArea, waiting } from "../common/states.js";
import { literal } from "../study/text/markdown.js";
import { storedNotes } from "../study/notes.js";
import { t } from "./strings.js";
import { server } from "./transport.js";

export function notebookPage(library, signal) {
  const sections = h("div.stack", waiting(t("loading")));
  const noNotebook = () =>
    empty("book", t("noNotebookYet"), t("noNotebook"), h("a.button", { href: "#" }, t("resumeCode")));

  function show() {
    const codes = library.notebooks().map(({ notebook }) => notebook);
    draw(sections, codes, () => (codes.length ? codes.map(notebookSection) : noNotebook()));
  }

  async function load() {
    try {
      await library.refresh();
      library.onChange(show, { signal });
      show();
    } catch (error) {
      put(sections, failure(error, h("button", { type: "button", onclick: load }, t("retry"))));
    }
  }

  load();
  const header = h("header.stack.tight", h("h1", t("notebook")), h("p.lead.muted", t("memoryLead")));
  return h("div.page.narrow", header, sections);
}

function notebookSection(code) {
  const memory = h("div.stack", waiting(t("loading")));
  const outcome = outcomeArea();

  function forgetButton(item, label, selector = "button.quiet.small") {
    return actionButton(selector, label, outcome, async () => {
      if (item !== "all" || confirm(t("forgetAllQuestion"))) showMemory(await server.forget(code, item));
    });
  }

  function showMemory({ profile, notes, lessons }) {
    const row = (item, name, ...content) => {
      const button = forgetButton(item, [t("forget"), h("span.unseen", name)]);
      return h("li", h("div", content), button);
    };
    const group = (title, rows) => rows.length > 0 && h("div", h("h3.eyebrow", t(title)), h("ul.rows.bare", rows));
    const about = [profile?.priorKnowledge, profile?.preferences].filter(Boolean).map((text) => h("p.verbatim", text));
    const groups = [
      group("memory.profile", profile ? [row("profile", t("memory.profile"), about)] : []),
      group(
        "memory.notes",
        notes.map(({ id, text, createdAt }) => row(id, text, h("p", literal(text)), day(createdAt))),
      ),
      group(
        "memory.lessons",
        lessons.map((lesson) => row(lesson.key, lesson.title, rememberedLesson(lesson))),
      ),
    ].filter(Boolean);
    put(
      memory,
      groups.length ? [groups, forgetButton("all", t("forgetAll"), "button.danger")] : h("p.muted", t("noMemory")),
    );
  }

  server.memory(code).then(showMemory, (error) => put(memory, failure(error)));
  const exportButton = (label, work) => actionButton("button", [icon("download"), t(label)], outcome, work);
  return h(
    "section.card.stack",
    h("div.stack.tight", copyable(code), h("p.muted.small", t("notebookText"))),
    h("h2", t("memoryTitle")),
    memory,
    h("h2", t("exportTitle")),
    h(
      "div.row",
      exportButton("exportAnki", async () => download("gta7-cards.txt", await server.exportCards(code))),
      exportButton("exportJson", async () => download("gta7-notebook.json", await exportEverything(code))),
    ),
    outcome,
  );
}

const day = (time) => h("p.muted.small", formatDate(new Date(time), { dateStyle: "medium" }));

function rememberedLesson({ key, title, startedAt, difficulties }) {
  const difficulty = ({ activity, misses, lastMiss }) =>
    h("p.small", literal(t("missed", { activity, n: misses, lastMiss })));
  return [h("a", { href: `#${key}` }, title), difficulties.map(difficulty), day(startedAt)];
}

/** Joins the server's pages, and adds the learner's own notes, which only this browser has. */
async function exportEverything(code) {
  const { nextOffset: second, ...all } = await server.exportNotebook(code, 0);
  let offset = second;
  while (offset) {
    const page = await server.exportNotebook(code, offset);
    all.lessons.push(...page.lessons);
    all.unreadableLessons.push(...page.unreadableLessons);
    offset = page.nextOffset;
  }
  for (const lesson of all.lessons) lesson.ownNotes = storedNotes(lesson.key);
  return JSON.stringify(all, null, 2);
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
