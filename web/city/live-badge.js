// The badge that says whether an entity answers.

import { h } from "../common/dom.js";
import { badge } from "../common/states.js";
import { t } from "./strings.js";

const TONES = { ok: "good", error: "bad", timeout: "warn", disabled: "plain", unknown: "plain" };

export const liveBadge = (status) => badge(TONES[status], h("i.dot"), t(`live.${status}`));
