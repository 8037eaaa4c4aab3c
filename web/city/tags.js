// The built-in tags, with their names and icons.

import { icon } from "../common/icons.js";
import { badge } from "../common/states.js";
import { t } from "./strings.js";

const ICONS = {
  food: "cutlery",
  dessert: "cone",
  grocery: "bag",
  shopping: "bag",
  music: "note",
  movie: "play",
  event: "ticket",
  activity: "flag",
  lodging: "bed",
  transport: "bus",
  health: "heart",
  beauty: "star",
  fitness: "heart",
  finance: "chart",
  services: "shop",
};

export const TAGS = Object.keys(ICONS);

/** Returns a tag's name in the reader's language. A tag that the keeper added has no translation. */
export const tagName = (tag) => (TAGS.includes(tag) ? t(`tag.${tag}`) : tag);

export const tagIcon = (tag) => icon(TAGS.includes(tag) ? ICONS[tag] : "shop");

export const tagBadges = (tags) => tags.map((tag) => badge("plain", tagName(tag)));
