// The top bar inside another site's page: what is shown, and the way to the whole app.
import { LanguageSwitch } from "./LanguageSwitch.tsx";
import { lessonTitle } from "./lessons.ts";
import { t } from "./messages.ts";
import { parts } from "./run/shown.ts";

export function EmbeddedHeader() {
  const about = parts.settings.value?.about, whole = new URL(location.href);
  whole.searchParams.delete("embed");
  return (
    <header>
      <h1>{about?.name || (!about?.altered && lessonTitle(about?.lesson)) || "Chalknet"}</h1>
      <a id="open-whole" href={whole.href} target="_blank" rel="noopener" title={t("share.open_whole")}>Chalknet ↗</a>
      <LanguageSwitch />
    </header>
  );
}
