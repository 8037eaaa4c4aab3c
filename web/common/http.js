// Sends JSON requests to our own server. Every way of failing becomes a RequestError with a code.

const TIMEOUT_MS = 30_000;

/** Turns a path of this site, such as "/lesson", into its address. The icon's link shows what prefix the site has. */
export function siteUrl(path) {
  const root = new URL("..", document.querySelector("link[rel=icon]").href);
  return root.href + path.slice(1);
}

export class RequestError extends Error {
  /** `details` is the server's error object: a code, a message and sometimes more. */
  constructor(details) {
    super(details.message);
    this.code = details.code;
    this.details = details;
  }
}

/**
 * Sends a GET, or a POST when there is a body. Resolves to `{ data, etag }`, where `data` is null on a 304.
 * With `asText`, `data` is the reply's text rather than its JSON. With `asBlob`, it is a file to save.
 */
export async function request(path, { method, body, headers, asText, asBlob, timeoutMs = TIMEOUT_MS } = {}) {
  let response, text;
  try {
    response = await fetch(siteUrl(path), {
      method: method ?? (body ? "POST" : "GET"),
      body: body && JSON.stringify(body),
      headers: { ...(body && { "Content-Type": "application/json" }), ...headers },
      cache: "no-store",
      signal: AbortSignal.timeout(timeoutMs),
    });
    if (response.ok && asBlob) return { data: await response.blob() };
    text = await response.text();
  } catch {
    throw new RequestError({ code: "offline" });
  }
  const etag = response.headers.get("ETag");
  if (response.status === 304) return { data: null, etag };
  if (response.ok && asText) return { data: text, etag };
  const data = parseJson(text);
  if (response.ok && data) return { data, etag };
  // A gateway in front of the app answers in its own format.
  const error = data?.error?.code ? data.error : { code: "unavailable", message: `HTTP ${response.status}` };
  throw new RequestError({ ...data, ...error, status: response.status });
}

/** Returns null for text that is not JSON. */
export function parseJson(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
