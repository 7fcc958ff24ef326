import { refusal } from "./api.ts";
import { complain } from "./run/feedback.ts";
import { language, LANGUAGES, speak } from "./messages.ts";

/** A language as its own speakers call it, which they can find whatever the page is in. */
const ownName = (code: string) => new Intl.DisplayNames([code], { type: "language" }).of(code);

/** Shows the language that a press switches to. */
export function LanguageSwitch() {
  const next = LANGUAGES[(LANGUAGES.indexOf(language.value) + 1) % LANGUAGES.length];
  return (
    <button
      type="button"
      class="quiet"
      id="language"
      lang={next}
      title={ownName(next)}
      onClick={() => speak(next).catch(() => complain(refusal("unreachable")))}
    >
      {next.toUpperCase()}
    </button>
  );
}
