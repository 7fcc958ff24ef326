// The recurrent network's other picture: folded while the large one is unrolled, and the other way round.
import { RunFigure } from "../diagram/RunFigure.tsx";
import { t } from "../messages.ts";
import { parts } from "../run/shown.ts";
import { sideWidth } from "../run/view.ts";
import type { Recurrent } from "../generated.ts";
import { useSize } from "../useSize.ts";

export function OtherPicture() {
  const box = useSize<HTMLDivElement>((width) => sideWidth.value = Math.max(120, 10 * Math.floor(width / 10)));
  const figure = parts.figures.value?.other, { neurons, fed, outputs } = parts.scene.value!.network as Recurrent;
  const byHeight = figure && figure.height > 280 ? figure.width * 240 / figure.height : Infinity;
  return (
    <section class="card">
      <div ref={box}>
        {figure && (
          <RunFigure figure={figure} id="other-figure" width={Math.min(figure.width, sideWidth.value, byHeight)} />
        )}
      </div>
      <ul class="legend">
        {outputs! < neurons && (
          <li>
            <i class="swatch hidden" /> {t("diagram.hidden")}
          </li>
        )}
        {fed! < neurons && (
          <li>
            <i class="swatch unfed" /> {t("diagram.unfed")}
          </li>
        )}
      </ul>
    </section>
  );
}
