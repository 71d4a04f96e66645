// From the keys of messages to a language's words.

/** @type {typeof import("./index.js").translator} */
export function translator(strings) {
  const plurals = new Intl.PluralRules(String(strings.locale));
  return (key, values = {}) => {
    const entry = strings[key] ?? key;
    const text = typeof entry === "string" ? entry : (entry[plurals.select(Number(values.count))] ?? entry.other);
    return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
  };
}
