// The receipts that this browser holds, by submission id.

import { readStored, removeStored, storedNames, writeStored } from "../../common/storage.js";

const PREFIX = "receipt.";
const RECEIPT_BYTES = 16;

export const readReceipt = (id) => readStored(PREFIX + id, undefined);

export const saveReceipt = (id, receipt) => writeStored(PREFIX + id, receipt);

export const forgetReceipt = (id) => removeStored(PREFIX + id);

export function idsWithReceipts() {
  const ids = storedNames(PREFIX).map((name) => name.slice(PREFIX.length));
  return ids.sort();
}

export const looksLikeReceipt = (text) => /^[0-9a-f]{32}$/.test(text);

export function newReceipt() {
  const bytes = crypto.getRandomValues(new Uint8Array(RECEIPT_BYTES));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
