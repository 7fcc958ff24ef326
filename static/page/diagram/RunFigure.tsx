// A figure of the run's network, with the numbers known at the current beat.
import type { Fitted } from "../figure/contents.ts";
import { FigureView } from "../figure/FigureView.tsx";
import { t } from "../messages.ts";
import { contents, shownTick } from "./contents.ts";

export function RunFigure({ figure, id, width }: { figure: Fitted; id: string; width?: number }) {
  const kind = figure.wires.length ? "folded" : figure.unrolled ? "unrolled" : "label";
  const tick = figure.wires.length ? shownTick.value : 0;
  return <FigureView {...{ figure, id, width, tick }} shown={contents.value} label={t(`diagram.${kind}`)} />;
}
