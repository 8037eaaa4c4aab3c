// Translates into English and Brazilian Portuguese. Each entry of a strings.js is a pair, so neither language can fall behind.

const LANGUAGES = ["en", "pt-BR"];
let language = LANGUAGES[0];

export const currentLanguage = () => language;

/** Switches to the first of these language tags that is supported. */
export function chooseLanguage(...tags) {
  const supported = (tag) => LANGUAGES.find((known) => known.slice(0, 2) === String(tag).slice(0, 2).toLowerCase());
  language = tags.map(supported).find(Boolean) ?? LANGUAGES[0];
  document.documentElement.lang = language;
}

/**
 * Returns `t(key, values, fallbackKey)`, which fills blanks such as "{n} {n:hint|hints}".
 * An unknown key reads as itself, and `t.has(key)` says whether a key is known.
 */
export function translator(strings) {
  function translate(key, values = {}, fallbackKey) {
    const pair = strings[key] ?? strings[fallbackKey];
    const text = pair?.[LANGUAGES.indexOf(language)] ?? key;
    return text.replace(/\{(\w+)(?::(.*?)\|(.*?))?\}/g, (_, name, one, many) => {
      if (one === undefined) return values[name];
      return values[name] === 1 ? one : many;
    });
  }
  translate.has = (key) => Object.hasOwn(strings, key);
  return translate;
}

export const formatList = (words) => new Intl.ListFormat(language).format(words);

export const formatNumber = (value, options) => new Intl.NumberFormat(language, options).format(value);

export function formatDate(date, options) {
  return Number.isNaN(date.getTime()) ? "" : new Intl.DateTimeFormat(language, options).format(date);
}

const SECONDS_IN = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3600, minute: 60 };

/** Says how far off a time is: "in 3 days", "2 hours ago", "now". */
export function fromNow(time) {
  const seconds = (new Date(time) - Date.now()) / 1000;
  const unit = Object.keys(SECONDS_IN).find((each) => Math.abs(seconds) >= SECONDS_IN[each] * 0.95);
  const words = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  return unit ? words.format(Math.round(seconds / SECONDS_IN[unit]), unit) : words.format(0, "second");
}
