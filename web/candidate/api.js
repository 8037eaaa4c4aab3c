// The routes under the invitation's URL.

import { request } from "../common/http.js";

const token = location.pathname.split("/").findLast(Boolean);

/** GETs a route, or POSTs to it when there is a body. */
export async function callInvitation(route, body, options) {
  const { data } = await request(`/mcp/exercise/${token}/${route}`, { body, ...options });
  return data;
}
