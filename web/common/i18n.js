// English and Brazilian Portuguese. Each entry of a strings.js is a pair, so neither language can fall behind.

const LANGUAGES = ["en", "pt-BR"];
let language = LANGUAGES[0];

export const currentLanguage = () => language;

/** Takes the first of these tags that we speak. */
export function chooseLanguage(...tags) {
  const spoken = (tag) => LANGUAGES.find((known) => known.slice(0, 2) === String(tag).slice(0, 2).toLowerCase());
  language = tags.map(spoken).find(Boolean) ?? LANGUAGES[0];
  document.documentElement.lang = language;
}

/**
 * Gives `t(key, values, fallbackKey)`, which fills blanks such as "{n} {n:hint|hints}".
 * An unknown key reads as itself.
 */
export function translator(strings) {
  return (key, values = {}, fallbackKey) =>
    ((strings[key] ?? strings[fallbackKey])?.[LANGUAGES.indexOf(language)] ?? key).replace(
      /\{(\w+)(?::(.*?)\|(.*?))?\}/g,
      (_, name, one, many) => {
        if (one === undefined) return values[name];
        return values[name] === 1 ? one : many;
      },
    );
}

export const formatNumber = (value, options) => new Intl.NumberFormat(language, options).format(value);

export function formatDate(date, options) {
  return Number.isNaN(date.getTime()) ? "" : new Intl.DateTimeFormat(language, options).format(date);
}

const SECONDS_IN = { year: 31_536_000, month: 2_592_000, day: 86_400, hour: 3600, minute: 60 };

/** "in 3 days", "2 hours ago", "now". */
export function fromNow(time) {
  const seconds = (new Date(time) - Date.now()) / 1000;
  const unit = Object.keys(SECONDS_IN).find((each) => Math.abs(seconds) >= SECONDS_IN[each] * 0.95);
  const words = new Intl.RelativeTimeFormat(language, { numeric: "auto" });
  return unit ? words.format(Math.round(seconds / SECONDS_IN[unit]), unit) : words.format(0, "second");
}
