// The board while a derivation is unfolded on it: its picture, and the line and the sentence of the present step.
import { useFittedType } from "../board/fitting.ts";
import type { Derivation, Way } from "../generated.ts";
import { IconButton } from "../Icon.tsx";
import { Lines, spokenLine } from "../Lines.tsx";
import { Formula } from "../Math.tsx";
import { t } from "../messages.ts";
import { Switch } from "../Switch.tsx";
import { ChainRule } from "./Chain.tsx";
import { Gates } from "./Gates.tsx";
import { derive, offered, toggleDerivation, unfold, unfoldTo } from "./moves.ts";
import { Nudges } from "./Nudges.tsx";
import { unfolded } from "./unfolding.ts";

export const WAY_NAMES: Record<Way, string> = { chain: "why.chain", gates: "why.circuit", nudge: "why.nudge" };

export const WhyButton = () =>
  offered.value && <button type="button" id="why" class="small" onClick={toggleDerivation}>{t("why.open")}</button>;

/** The classes that give the board its height. */
export const roomFor = ({ way, chain }: Derivation) => `deriving of-${way} rows-${chain?.rows.length ?? 0}`;

export function spokenStep({ steps }: Derivation) {
  const { sentence, values, lines } = steps[unfolded.value];
  return [t(sentence, values), ...lines.map(spokenLine)].join("; ");
}

function Head({ of: { place, way, ways, symbol, sample, is_of_batch, steps } }: { of: Derivation }) {
  const now = unfolded.value, last = steps.length - 1;
  return (
    <div id="board-head">
      <h3>
        <Formula of={symbol} /> <span>{t(is_of_batch ? "why.batch" : "why.sample", { sample: sample + 1 })}</span>
      </h3>
      {ways.length > 1 && (
        <Switch
          label={t("why.label")}
          options={ways.map((each) => [each, WAY_NAMES[each]])}
          value={way}
          choose={(way) => derive({ place, way })}
        />
      )}
      <div id="board-tools">
        <IconButton id="fold" name="back" label={t("why.less")} disabled={!now} onClick={() => unfoldTo(now - 1)} />
        <span id="unfolded">{t("why.place", { step: now + 1, steps: last + 1 })}</span>
        <IconButton
          id="unfold"
          name="next"
          label={t("why.more")}
          disabled={now === last}
          onClick={() => unfoldTo(now + 1)}
        />
        <button
          type="button"
          id="unfold-all"
          class="quiet small"
          disabled={now === last}
          onClick={() => unfoldTo(last)}
        >
          {t("why.all")}
        </button>
        <IconButton id="put-away" name="close" label={t("why.close")} onClick={() => unfold(null)} />
      </div>
    </div>
  );
}

export function Deriving({ of }: { of: Derivation }) {
  const step = of.steps[unfolded.value], foot = useFittedType<HTMLDivElement>([step], 17, 22);
  return (
    <>
      <Head of={of} />
      {of.chain && <ChainRule chain={of.chain} />}
      {of.circuit && <Gates circuit={of.circuit} />}
      {of.nudges && <Nudges nudges={of.nudges} />}
      <div id="derived" ref={foot} tabIndex={0} role="group" aria-label={t("why.label")} data-step={unfolded.value}>
        {step.lines.length > 0 && (
          <div class="lines">
            <Lines of={step.lines} />
          </div>
        )}
        <p class="sentence">{t(step.sentence, step.values)}</p>
      </div>
    </>
  );
}
