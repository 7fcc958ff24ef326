// The chain rule: a row of factors for each path, in a bracket, times the factors that all of them share.
import { useLayoutEffect } from "preact/hooks";
import { useFittedType } from "../board/fitting.ts";
import { classes } from "../figure/contents.ts";
import type { Chain, PrintedFactor } from "../generated.ts";
import { Quantities } from "../Lines.tsx";
import { Formula, spoken } from "../Math.tsx";
import { t } from "../messages.ts";
import { derivation, pointedTrail, unfolded } from "./unfolding.ts";
import { turnTo, unfoldTo } from "./moves.ts";

/** A press goes to the factor's step; a second one, on a δ, to that δ's own derivation. */
function Factor({ factor, times }: { factor: PrintedFactor; times: boolean }) {
  const { symbol, value, step, opens } = factor, now = unfolded.value, leadsOn = step === now && opens;
  return (
    <>
      {times && <span class="times">·</span>}
      <button
        type="button"
        class={classes("factor", step === now && "current", step > now && now && "later", opens && "opens")}
        title={leadsOn ? t("why.opens") : undefined}
        aria-label={`${spoken(symbol)} = ${step > now ? "?" : spoken(value)}`}
        onClick={() => leadsOn ? turnTo(leadsOn) : unfoldTo(step)}
      >
        <Formula of={symbol} />
        <span class={classes("number", step > now && "unknown")}>
          <Quantities of={value} />
        </span>
      </button>
    </>
  );
}

export function ChainRule({ chain }: { chain: Chain }) {
  const { rows, common, total } = chain, isDone = unfolded.value === derivation.value!.steps.length - 1;
  const box = useFittedType<HTMLDivElement>([chain], 17);
  useLayoutEffect(() => {
    const element = box.current!, current = element.querySelector(".current");
    if (element.scrollWidth > element.clientWidth) current?.scrollIntoView({ block: "nearest", inline: "center" });
  }, [unfolded.value]);
  return (
    <div id="chain" class="laid-out" ref={box}>
      <span class="end">
        <Quantities of={total.symbol} />
        <span class="sign">=</span>
      </span>
      <div class={classes("paths", rows.length > 1 && "bracketed")}>
        {rows.map(({ factors, trail }, n) => (
          <div
            key={n}
            class="path"
            onPointerEnter={({ pointerType }) => pointedTrail.value = pointerType === "mouse" ? trail : null}
            onPointerLeave={() => pointedTrail.value = null}
          >
            {n > 0 && <span class="sign">+</span>}
            {factors.map((factor, m) => <Factor key={m} factor={factor} times={m > 0} />)}
          </div>
        ))}
      </div>
      <div class="path">{common.map((factor, m) => <Factor key={m} factor={factor} times />)}</div>
      <span class={classes("end total", isDone ? "current" : "unknown")}>
        {rows.length > 0 && <span class="sign">{total.approximate ? "≈" : "="}</span>}
        <Quantities of={total.result} />
      </span>
    </div>
  );
}
