import { useEffect } from "preact/hooks";
import { refusal } from "./api.ts";
import { complain } from "./run/feedback.ts";
import { language, LANGUAGES, load, speak } from "./messages.ts";

/** Milliseconds after which a class that opened the page together has loaded it, and the network is quiet again. */
const QUIET_AFTER = 20_000;

/** A language as its own speakers call it, which they can find whatever the page is in. */
const ownName = (code: string) => new Intl.DisplayNames([code], { type: "language" }).of(code);

/** Shows the language that a press switches to. */
export function LanguageSwitch() {
  const next = LANGUAGES[(LANGUAGES.indexOf(language.value) + 1) % LANGUAGES.length];
  // Fetched ahead, so that the switch works without the server. If this fails, a press tries again and says so.
  useEffect(() => {
    const timer = setTimeout(() => load(next).catch(() => {}), QUIET_AFTER);
    return () => clearTimeout(timer);
  }, [next]);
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
