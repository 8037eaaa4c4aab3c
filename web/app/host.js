// The chat that shows this view: JSON-RPC over postMessage, as the MCP Apps extension defines it.

import { Refusal } from "../common/http.js";

const PROTOCOL_VERSION = "2026-01-26";
const TIMEOUT_MS = 60_000;
const METHOD_NOT_FOUND = -32601;
const ANSWERED = ["ping", "ui/resource-teardown"];

const pending = new Map();
let lastId = 0;

const post = (message) => parent.postMessage({ jsonrpc: "2.0", ...message }, "*");

export const notify = (method, params) => post({ method, params });

export function ask(method, params) {
  const id = ++lastId;
  let timer;
  return new Promise((resolve, reject) => {
    pending.set(id, ({ result, error }) =>
      error ? reject(new Refusal({ code: "unavailable", message: error.message })) : resolve(result),
    );
    timer = setTimeout(reject, TIMEOUT_MS, new Refusal({ code: "offline" }));
    post({ id, method, params });
  }).finally(() => {
    pending.delete(id);
    clearTimeout(timer);
  });
}

/** A tool result's structured content, or its refusal, thrown. */
export function contentOf({ isError, structuredContent, content }) {
  if (!isError && structuredContent) return structuredContent;
  throw new Refusal(structuredContent?.error ?? { code: "unavailable", message: content?.[0]?.text });
}

export const callTool = async (name, values) => contentOf(await ask("tools/call", { name, arguments: values }));

/** `listeners` maps a method of the host's to a function of its parameters. The host's context comes first. */
export async function connect(listeners) {
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params } = data;
    if (!method) return pending.get(id)?.(data);
    listeners[method]?.(params);
    if (id === undefined) return;
    post(
      ANSWERED.includes(method)
        ? { id, result: {} }
        : { id, error: { code: METHOD_NOT_FOUND, message: "Method not found" } },
    );
  });
  const appInfo = { name: "gta7-city-study", version: "1" };
  const { hostContext } = await ask("ui/initialize", {
    appInfo,
    appCapabilities: {},
    protocolVersion: PROTOCOL_VERSION,
  });
  listeners["ui/notifications/host-context-changed"](hostContext ?? {});
  notify("ui/notifications/initialized", {});
}
