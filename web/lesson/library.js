// The lessons and review cards within this browser's reach: those whose keys it has seen, and those of its notebooks.

import { onStoredChange, readStored, removeStored, storedNames, writeStored } from "../common/storage.js";
import { server } from "./transport.js";

const MAX_LOOSE_LESSONS_ASKED = 10;
const DUE_CHECK_MS = 5000;

/** On the learner's own machine there is a default notebook, and tutors connect by a command rather than a URL. */
export const isOwnMachine = ["localhost", "127.0.0.1", "[::1]"].includes(location.hostname);

export function createLibrary() {
  const events = new EventTarget();
  const notify = () => events.dispatchEvent(new Event("change"));
  /** What the server last said of each notebook. */
  let notebooks = [];
  let cards = [];
  let lastRefresh = 0;
  /** Where each notebook's next page starts, once older pages have been asked for. */
  const offsets = new Map();
  const nextOffsetOf = ({ notebook, nextOffset }) => (offsets.has(notebook) ? offsets.get(notebook) : nextOffset);
  const hasMoreLessons = (notebook) => Boolean(nextOffsetOf(notebook));

  function allLessons() {
    const copies = [...notebooks.flatMap(({ lessons }) => lessons), ...seenLessons()];
    const newestCopies = new Map(copies.sort(oldestFirst).map((lesson) => [lesson.key, lesson]));
    return [...newestCopies.values()].sort(oldestFirst).reverse();
  }

  async function fetchNotebooks(withLessons) {
    const codes = isOwnMachine ? [...resumeCodes(), undefined] : resumeCodes();
    const found = await Promise.all(codes.map((code) => server.notebook(code, { withLessons }).catch(ifMissing(null))));
    const byCode = new Map(found.filter((each) => each?.notebook).map((each) => [each.notebook, each]));
    // Lessons that this request did not ask for stay on the list.
    for (const held of notebooks.filter(({ notebook }) => byCode.has(notebook))) {
      const fresh = byCode.get(held.notebook);
      const isFetched = (key) => fresh.lessons.some((lesson) => lesson.key === key);
      const kept = held.lessons.filter(({ key }) => fresh.lessonKeys.includes(key) && !isFetched(key));
      fresh.lessons.push(...kept);
    }
    return [...byCode.values()];
  }

  /** Starts a lesson in the current notebook. One that the server has lost must not stand in the way. */
  async function startIn(send, fields) {
    const lesson = await send({ ...fields, notebook: resumeCodes()[0] }).catch((error) => {
      if (error.code !== "not_found") throw error;
      return send(fields);
    });
    useCode(lesson.notebook);
    return lesson;
  }

  /** Tells this tab and the others that the server's lessons or cards are no longer what they hold. */
  function announceChange() {
    writeStored("libraryChangedAt", Date.now());
    notify();
  }

  const library = {
    onChange: (listener, options) => events.addEventListener("change", listener, options),
    notebooks: () => notebooks,
    cards: () => cards,
    dueCards: () => cards.filter(({ due, dueAt }) => due || new Date(dueAt) <= Date.now()),
    lessons: () => allLessons().filter(({ key }) => !hiddenKeys().includes(key)),
    hiddenLessons: () => allLessons().filter(({ key }) => hiddenKeys().includes(key)),
    codeHolding: (key) => notebooks.find(({ lessonKeys }) => lessonKeys.includes(key))?.notebook,
    hasOlderLessons: () => notebooks.some(hasMoreLessons),
    startLesson: (fields) => startIn(server.startLesson, fields),
    startDemo: (fields) => startIn(server.startDemo, fields),

    recordVisit({ key, title, demo, progress, updatedAt }) {
      const others = seenLessons().filter((lesson) => lesson.key !== key);
      writeStored("lessons", [{ key, title, demo, progress, updatedAt }, ...others]);
      notify();
    },

    /** Only takes lessons off the list, or puts them back. They stay on the server. */
    setHidden(keys, isHidden) {
      const others = hiddenKeys().filter((key) => !keys.includes(key));
      writeStored("hidden", isHidden ? [...others, ...keys] : others);
      notify();
    },

    /** Resolves to how many lessons the notebook holds, or to null if there is no such notebook. */
    async addNotebook(code) {
      const found = await server.notebook(code, { withLessons: false }).catch(ifMissing(null));
      if (!found) return null;
      useCode(found.notebook);
      library.setHidden(found.lessonKeys, false);
      await library.refresh();
      return found.lessonKeys.length;
    },

    /** Takes the code, and the keys of its lessons, out of this browser. The server keeps everything. */
    forgetNotebook(code) {
      const isThatOne = ({ notebook }) => isSameCode(notebook, code);
      const keys = notebooks.find(isThatOne)?.lessonKeys ?? [];
      storeCodes(resumeCodes().filter((each) => !isSameCode(each, code)));
      notebooks = notebooks.filter((each) => !isThatOne(each));
      dropLessons(keys);
    },

    async deleteLesson(key) {
      await server.deleteLesson(key).catch(ifMissing());
      for (const name of storedNames("")) if (name.includes(key)) removeStored(name);
      for (const notebook of notebooks) notebook.lessons = notebook.lessons.filter((lesson) => lesson.key !== key);
      dropLessons([key]);
    },

    async loadOlderLessons() {
      for (const held of notebooks.filter(hasMoreLessons)) {
        const { lessons, nextOffset } = await server.notebook(held.notebook, { offset: nextOffsetOf(held) });
        held.lessons.push(...lessons);
        offsets.set(held.notebook, nextOffset);
      }
      notify();
    },

    /** Listing the lessons costs the store a read each, so a page that needs only the cards leaves them out. */
    async refresh({ withLessons = true } = {}) {
      const number = ++lastRefresh;
      const fetched = await fetchNotebooks(withLessons);
      const isHeld = (key) => fetched.some(({ lessonKeys }) => lessonKeys.includes(key));
      const loose = seenLessons().filter(({ key, demo }) => !demo && !isHeld(key));
      const asked = loose.slice(0, MAX_LOOSE_LESSONS_ASKED).map(({ key }) => server.cards(key).catch(ifMissing([])));
      const looseCards = await Promise.all(asked);
      if (number !== lastRefresh) return; // Something newer is known, or is on its way.
      notebooks = fetched;
      cards = [...fetched.flatMap(({ reviews }) => reviews), ...looseCards.flat()].sort(soonestFirst);
      notify();
    },

    /** The sidebar can do with what it has, and the page in view reports any trouble. */
    refreshQuietly: () => library.refresh().catch(() => {}),
    refreshCardsQuietly: () => library.refresh({ withLessons: false }).catch(() => {}),

    async rateCard(card, rating) {
      const rated = await server.rateCard(card, rating);
      replaceCard(card, [rated]);
      return rated;
    },

    async deleteCard(card) {
      await server.deleteCard(card).catch(ifMissing());
      replaceCard(card, []);
    },
  };

  function replaceCard({ id }, replacements) {
    lastRefresh++;
    cards = [...cards.filter((card) => card.id !== id), ...replacements].sort(soonestFirst);
    announceChange();
  }

  function dropLessons(keys) {
    lastRefresh++;
    const others = seenLessons().filter(({ key }) => !keys.includes(key));
    writeStored("lessons", others);
    library.setHidden(keys, false);
    cards = cards.filter(({ lessonKey }) => !keys.includes(lessonKey));
    announceChange();
  }

  onStoredChange("libraryChangedAt", library.refreshCardsQuietly);
  addEventListener("storage", notify);
  setInterval(notify, DUE_CHECK_MS); // Cards come due as time passes.
  return library;
}

const seenLessons = () => readStored("lessons", []);
const hiddenKeys = () => readStored("hidden", []);

/** Returns the resume codes that this browser knows. New lessons go into the first. */
export const resumeCodes = () => [readStored("notebook", null), ...readStored("otherNotebooks", [])].filter(Boolean);

function storeCodes([current = null, ...others]) {
  writeStored("notebook", current);
  writeStored("otherNotebooks", others);
}

const useCode = (code) => storeCodes([code, ...resumeCodes().filter((each) => !isSameCode(each, code))]);

const lettersOf = (code) => code.toLowerCase().replace(/[^a-z\d]/g, "");
const isSameCode = (one, other) => lettersOf(one) === lettersOf(other);

const oldestFirst = (a, b) => a.updatedAt.localeCompare(b.updatedAt);
const soonestFirst = (a, b) => new Date(a.dueAt) - new Date(b.dueAt);

const ifMissing = (fallback) => (error) => {
  if (error.code === "not_found" || error.code === "invalid") return fallback;
  throw error;
};
