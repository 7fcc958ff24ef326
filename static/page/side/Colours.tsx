// What each letter and its colour stand for, on the figure and on the board alike.
import { t } from "../messages.ts";
import { parts } from "../run/shown.ts";

export function Colours() {
  const { letters } = parts.scene.value!;
  const rows = [
    ["plus", "w"],
    ["minus", "w"],
    ["sum", letters.sum],
    ["signal", letters.output],
    ["target", letters.target],
    ["error", "E"],
    ["delta", "δ"],
  ];
  return (
    <dl id="colours" aria-label={t("colour.title")}>
      {rows.map(([look, letter]) => (
        <div key={look}>
          <dt class={`math of-${look}`}>
            <i>{letter}</i>
          </dt>
          <dd>{t(`colour.${look}`)}</dd>
        </div>
      ))}
    </dl>
  );
}
