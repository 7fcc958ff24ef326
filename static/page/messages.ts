// The reader's language, and the catalogues that the server shares with Python.
import { signal } from "@preact/signals";
import { urlOf } from "./base.ts";
import { recall, remember } from "./memory.ts";
import { fill, marks, type Values } from "./wording.ts";

export type Language = string;
export type Text = Partial<Record<Language, string>>;

const ENGLISH = "en";
/** The languages that the server has a catalogue for. */
export const LANGUAGES = globalThis.document?.body.dataset.languages?.split(" ") ?? [ENGLISH];

const catalogues: Record<Language, Record<string, string>> = {};

const liked = [recall("language", ""), ...navigator.languages.flatMap((tag) => [tag, tag.split("-")[0]])];
export const language = signal<Language>(liked.find((tag) => LANGUAGES.includes(tag)) ?? ENGLISH);

/** The languages whose catalogues leave nothing to English. */
const WHOLE = globalThis.document?.body.dataset.whole?.split(" ") ?? [];

export async function load(wanted: Language) {
  const needed = WHOLE.includes(wanted) ? [wanted] : [wanted, ENGLISH];
  await Promise.all(
    needed.map(async (each) => catalogues[each] ??= await (await fetch(urlOf(`/messages/${each}`))).json()),
  );
}

export async function loadMessages() {
  await load(language.value);
  document.documentElement.lang = language.value;
}

export async function speak(wanted: Language) {
  await load(wanted);
  document.documentElement.lang = language.value = wanted;
  remember("language", wanted);
}

/** A printed number, or formula, with the language's decimal mark. */
export const localise = (text: string) => text.replaceAll(".", marks(language.value).decimal);

const writtenIn = (key: string) => [language.value, ENGLISH].find((each) => key in (catalogues[each] ?? {}));

export const has = (key: string) => writtenIn(key) !== undefined;

export function t(key: string, values: Values = {}): string {
  const source = writtenIn(key);
  if (source === undefined) throw new Error(`No message ${key}`);
  return fill(catalogues[source][key], values, language.value, source);
}

/** One of a text's translations. A teacher's own lesson may be in any one language. */
export const inLanguage = (text?: Text | null) =>
  text?.[language.value] ?? text?.[ENGLISH] ?? Object.values(text ?? {})[0] ?? "";
