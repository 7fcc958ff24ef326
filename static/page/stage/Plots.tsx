// A plot in its place: the large one on the stage, with the tabs that choose it, or a small one in the side column.
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../Icon.tsx";
import { language, t } from "../messages.ts";
import { large, PLOTS, plots } from "../plots/index.ts";
import { show } from "../run/moves.ts";
import type { PlotName } from "../generated.ts";

export function PlotTabs() {
  // On a phone the row scrolls, and keeps the chosen tab in its middle.
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const tabs = row.current!, chosen = tabs.querySelector<HTMLElement>('[aria-pressed="true"]');
    if (chosen) tabs.scrollLeft = chosen.offsetLeft - tabs.offsetLeft + (chosen.offsetWidth - tabs.offsetWidth) / 2;
  }, [large.value, language.value]);
  return (
    <div id="plot-tabs" ref={row} role="group" aria-label={t("view.large")}>
      {plots.value.map((name) => (
        <button
          key={name}
          type="button"
          id={`show-${name}`}
          aria-pressed={name === large.value}
          onClick={() => show("learn", name)}
        >
          {t(`plots.${name}`)}
        </button>
      ))}
    </div>
  );
}

export function LargePlot({ name }: { name: PlotName }) {
  const { View, Tools, shape } = PLOTS[name];
  return (
    <section id={name} class={`large drawn ${shape ?? "chart"}`} aria-label={t(`plots.${name}`)}>
      {Tools && (
        <div class="plot-tools">
          <Tools />
        </div>
      )}
      {View && <View />}
    </section>
  );
}

export function SmallPlot({ name }: { name: PlotName }) {
  const { View, Tools, shape } = PLOTS[name], title = t(`plots.${name}`);
  return (
    <section id={name} class={`card drawn ${shape ?? "chart"}`}>
      <div class="plot-tools">
        <h3>{title}</h3>
        {Tools && <Tools />}
        <IconButton
          name="enlarge"
          class="quiet enlarge"
          label={t("view.enlarge", { title })}
          onClick={() => show("learn", name)}
        />
      </div>
      {View && <View />}
    </section>
  );
}
