// JSON requests to our own server. Every way of failing becomes a RequestError with a code.

const TIMEOUT_MS = 30_000;

export class RequestError extends Error {
  /** `details` is the server's error object: a code, a message and sometimes more. */
  constructor(details) {
    super(details.message);
    this.code = details.code;
    this.details = details;
  }
}

/** GET, or POST when there is a body. Resolves to `{ data, etag }`; `data` is null on a 304. */
export async function request(path, { body, headers, timeoutMs = TIMEOUT_MS } = {}) {
  const post = body && {
    method: "POST",
    body: JSON.stringify(body),
    headers: { "Content-Type": "application/json", ...headers },
  };
  let response, text;
  try {
    response = await fetch(path, { headers, cache: "no-store", signal: AbortSignal.timeout(timeoutMs), ...post });
    text = await response.text();
  } catch {
    throw new RequestError({ code: "offline" });
  }
  const etag = response.headers.get("ETag");
  if (response.status === 304) return { data: null, etag };
  const data = parse(text);
  if (response.ok && data) return { data, etag };
  // A gateway in front of the app answers in its own format.
  const error = data?.error?.code ? data.error : { code: "unavailable", message: `HTTP ${response.status}` };
  throw new RequestError({ ...data, ...error, status: response.status });
}

function parse(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
