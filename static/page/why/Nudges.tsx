// Ever smaller nudges of one parameter: what its gradient predicts for each, and what the network then does.
import { useFittedType } from "../board/fitting.ts";
import { classes } from "../figure/contents.ts";
import type { Markup, Nudge } from "../generated.ts";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { unfoldTo } from "./moves.ts";
import { unfolded } from "./unfolding.ts";

const ROWS: ["predicted" | "measured" | "ratio", Markup][] = [
  ["predicted", ["row", "d", ["i", "E"]]],
  ["measured", ["row", "Δ", ["i", "E"]]],
  ["ratio", ["row", "Δ", ["i", "E"], "/d", ["i", "E"]]],
];

export function Nudges({ nudges }: { nudges: Nudge[] }) {
  const now = unfolded.value - 1, box = useFittedType<HTMLDivElement>([nudges], 17, 22);
  return (
    <div id="nudges" class="laid-out" ref={box}>
      <table>
        <thead>
          <tr>
            <th scope="row">
              <span class="word">{t("why.size")}</span> <Formula of={["i", "h"]} />
            </th>
            {nudges.map(({ size }, n) => (
              <th key={n} scope="col" class={classes(n === now && "current")}>
                <button type="button" onClick={() => unfoldTo(n + 1)}>
                  <Formula of={`+${size}`} />
                </button>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {ROWS.map(([name, symbol]) => (
            <tr key={name} class={name}>
              <th scope="row">
                <span class="word">{t(`why.${name}`)}</span> <Formula of={symbol} />
              </th>
              {nudges.map((nudge, n) => (
                <td key={n} class={classes(n === now && "current")}>
                  <span class={classes(n > now && name !== "predicted" && "unknown")}>
                    <Formula of={nudge[name]} />
                  </span>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
