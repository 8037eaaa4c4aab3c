// The lessons and review cards within this browser's reach: those whose keys it has seen, and those of its notebook.

import { readStored, writeStored } from "../common/storage.js";
import { server } from "./transport.js";

const LOOSE_LESSONS_ASKED = 10;

/** On the learner's own machine there is a default notebook, and tutors connect by a command rather than a URL. */
export const onOwnMachine = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

export function createShelf() {
  const changes = new EventTarget();
  const changed = () => changes.dispatchEvent(new Event("change"));
  let inNotebook = [];
  addEventListener("storage", changed); // Another tab.

  const shelf = {
    cards: [],
    onChange: (listener, options) => changes.addEventListener("change", listener, options),
    notebook: () => readStored("notebook", undefined),

    lessons() {
      const hidden = readStored("hidden", []);
      const all = new Map(
        [...inNotebook, ...seen()]
          .sort((a, b) => a.updatedAt.localeCompare(b.updatedAt))
          .map((lesson) => [lesson.key, lesson]),
      );
      return [...all.values()]
        .filter(({ key }) => !hidden.includes(key))
        .sort((a, b) => b.updatedAt.localeCompare(a.updatedAt));
    },

    dueCards: () => shelf.cards.filter(({ due, dueAt }) => due || new Date(dueAt) <= Date.now()),

    saw({ key, title, demo, progress, updatedAt }) {
      writeStored("lessons", [
        { key, title, demo, progress, updatedAt },
        ...seen().filter((lesson) => lesson.key !== key),
      ]);
      writeStored(
        "hidden",
        readStored("hidden", []).filter((each) => each !== key),
      );
      changed();
    },

    /** Only off the list: the lesson is still on the server, and its link brings it back. */
    hide(key) {
      writeStored("hidden", [...readStored("hidden", []), key]);
      changed();
    },

    async start(fields) {
      // A notebook that the server has lost must not stand in the way of a new lesson.
      const lesson = await server.startLesson({ ...fields, notebook: shelf.notebook() }).catch((error) => {
        if (error.code !== "not_found") throw error;
        return server.startLesson(fields);
      });
      writeStored("notebook", lesson.notebook);
      return lesson;
    },

    /** Resolves to how many lessons it holds, or to null if there is no such notebook. */
    async resume(notebook) {
      const found = notebook && (await server.notebook(notebook).catch(ifMissing(null)));
      if (!found) return null;
      // The lessons of the notebook being left stay on the list.
      writeStored("lessons", shelf.lessons());
      writeStored("notebook", notebook);
      await shelf.refresh();
      return found.lessons.length;
    },

    async refresh() {
      const notebook =
        shelf.notebook() || onOwnMachine ? await server.notebook(shelf.notebook()).catch(ifMissing(null)) : null;
      inNotebook = notebook?.lessons ?? [];
      const loose = shelf
        .lessons()
        .filter(({ key, demo }) => !demo && !inNotebook.some((lesson) => lesson.key === key));
      const looseCards = await Promise.all(
        loose.slice(0, LOOSE_LESSONS_ASKED).map(({ key }) => server.cards(key).catch(ifMissing([]))),
      );
      const cards = new Map([...(notebook?.reviews ?? []), ...looseCards.flat()].map((card) => [card.id, card]));
      shelf.cards = [...cards.values()].sort(soonestFirst);
      changed();
    },

    /** For the sidebar, which can do with what it has; the surface in view reports any trouble. */
    refreshQuietly: () => shelf.refresh().catch(() => {}),

    rated(card) {
      shelf.cards = [...shelf.cards.filter(({ id }) => id !== card.id), card].sort(soonestFirst);
      changed();
    },
  };
  return shelf;
}

const seen = () => readStored("lessons", []);

const soonestFirst = (a, b) => new Date(a.dueAt) - new Date(b.dueAt);

const ifMissing = (fallback) => (error) => {
  if (error.code === "not_found" || error.code === "invalid") return fallback;
  throw error;
};
