// Filling in a message. It follows app/chalknet/messages/__init__.py, and a test holds the two equal.
export type Values = Record<string, string | number>;

const PLURAL_ORDER: Intl.LDMLPluralRule[] = ["zero", "one", "two", "few", "many", "other"];

/** `make`, called once for each language: Intl's objects are slow to build. */
function perLanguage<T>(make: (locales: string[]) => T): (language: string) => T {
  const made: Record<string, T> = {};
  return (language) => made[language] ??= make([`${language}-u-nu-latn`, "en"]);
}

const numbers = perLanguage((locales) => new Intl.NumberFormat(locales, { maximumSignificantDigits: 21 }));

/** The language's decimal mark, and its mark between thousands. */
export const marks = perLanguage((locales) => {
  const parts = new Intl.NumberFormat(locales).formatToParts(1234567.5);
  const mark = (type: string) => parts.find((part) => part.type === type)!.value;
  return { decimal: mark("decimal"), group: mark("group") };
});

/** Which of a message's forms a count takes. */
const pluralPosition = perLanguage((locales) => {
  const rules = new Intl.PluralRules(locales);
  const categories = PLURAL_ORDER.filter((category) => rules.resolvedOptions().pluralCategories.includes(category));
  return (count: number) => categories.indexOf(rules.select(count));
});

export function writeNumber(value: number, language: string): string {
  const rounded = Number.isInteger(value) ? value : Number(value.toPrecision(10));
  const plain = String(rounded);
  return plain.includes("e") ? plain.replace(".", marks(language).decimal) : numbers(language).format(rounded);
}

/** `{name}` is a value, and `{name:# input|# inputs}` a count with its forms in the language it is `writtenIn`. */
export function fill(message: string, values: Values, language: string, writtenIn = language): string {
  return message.replace(/\{(\w+)(?::([^}]*))?\}(\.?)/g, (_, name: string, given = "#", stop: string) => {
    const value = values[name], forms: string[] = given.split("|"), last = forms.length - 1;
    // The point of “руб.” also ends its sentence.
    if (typeof value !== "number") return forms[last].split("#").join(value) + (`${value}`.endsWith(".") ? "" : stop);
    const position = last && Math.min(pluralPosition(writtenIn)(value), last);
    return forms[position].replaceAll("#", writeNumber(value, language)) + stop;
  });
}
