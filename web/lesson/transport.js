// The learner's routes over HTTP. `lessonTransport` is what Study uses here; the MCP App has another.

import { h } from "../common/dom.js";
import { request, siteUrl } from "../common/http.js";

const TUTOR_TURN_MS = 300_000;

const get = async (path) => (await request(path)).data;
const post = async (path, body, timeoutMs) => (await request(path, { body, timeoutMs })).data;
const lessonPath = (key) => `/api/sessions/${encodeURIComponent(key)}`;
const cardPath = ({ lessonKey, id }) => `${lessonPath(lessonKey)}/reviews/${encodeURIComponent(id)}`;

export const server = {
  agent: () => get("/api/agent"),
  startLesson: (fields) => post("/api/sessions", fields),
  startDemo: (fields) => post("/api/demo", fields),
  deleteLesson: (key) => request(lessonPath(key), { method: "DELETE" }),
  notebook: (notebook, options) => post("/api/notebook", { notebook, ...options }),
  memory: (notebook) => post("/api/notebook/memory", { notebook }),
  forget: (notebook, item) => post("/api/notebook/forget", { notebook, item }),
  exportNotebook: (notebook, offset) => post("/api/notebook/export", { notebook, offset, format: "json" }),
  async exportCards(notebook) {
    return (await request("/api/notebook/export", { body: { notebook, format: "anki" }, asText: true })).data;
  },
  cards: async (key) => (await get(`${lessonPath(key)}/reviews`)).reviews,
  answerCard: (card, answer) => post(`${cardPath(card)}/answer`, { answer }),
  rateCard: (card, rating) => post(`${cardPath(card)}/rate`, { rating }),
  deleteCard: (card) => request(cardPath(card), { method: "DELETE" }),
};

export function lessonTransport(key) {
  const path = lessonPath(key);
  let last = { data: null, etag: null };
  return {
    async view() {
      const held = last;
      const reply = await request(path, { headers: held.etag ? { "If-None-Match": held.etag } : {} });
      last = reply.data ? reply : held;
      return last.data;
    },
    attempt: (attempt) => post(`${path}/attempts`, attempt),
    hint: (wanted) => post(`${path}/hints`, wanted),
    readMaths: (typed) => post("/api/maths/read", typed),
    message: (message) => post(`${path}/messages`, message),
    chat: (turn) => post(`${path}/chat`, turn, TUTOR_TURN_MS),
    cancel: () => post(`${path}/chat/cancel`, {}),
    loadCodeMirror,
  };
}

let loading;

/** Half a megabyte, so it is fetched for the first code activity. It is empty in an install without Node. */
function loadCodeMirror() {
  loading ??= new Promise((resolve) => {
    const done = () => resolve(globalThis.codemirror);
    document.head.append(h("script", { src: siteUrl("/assets/vendor/codemirror.js"), onload: done, onerror: done }));
  });
  return loading;
}
