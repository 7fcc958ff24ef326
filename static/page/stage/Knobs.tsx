// The three settings that every lecture turns: the rate, the activation and the loss. The rest are in the set-up.
import type { ComponentChildren } from "preact";
import { NumberInput, Select } from "../fields.tsx";
import { inFull } from "../format.ts";
import { t } from "../messages.ts";
import { setNetwork, setTraining } from "../run/edits.ts";
import { parts } from "../run/shown.ts";
import type { Recurrent } from "../generated.ts";

type Elementwise = Recurrent["activation"];

/** A list is as wide as the words that it shows just now, and its own control lies unseen over them. */
const Knob = ({ label, words, children }: { label: string; words?: string; children: ComponentChildren }) => (
  <div class={words ? "knob chooser" : "knob"}>
    <small aria-hidden="true">{label}</small>
    {words && <span aria-hidden="true">{words}</span>}
    {children}
  </div>
);

/** It is the hidden layers' if there are any, since the output's must suit the targets. */
function Activation() {
  const { network, choices } = parts.scene.value!, layers = network.kind === "layered" ? network.layers : [network];
  const turned = layers.length > 1 ? layers.slice(0, -1) : layers;
  const isShared = (some: typeof layers) => some.every(({ activation }) => activation === some[0].activation);
  const value = isShared(turned as typeof layers) ? turned[0].activation : "mixed";
  const label = t(isShared(layers) ? "knob.activation" : "knob.hidden_activation");
  function choose(activation: Elementwise) {
    if (network.kind !== "layered") return setNetwork({ activation });
    return setNetwork({
      layers: network.layers.map((layer, n) => n < turned.length ? { ...layer, activation } : layer),
    });
  }
  return (
    <Knob label={label} words={t(`activation.${value}`)}>
      <Select
        id="knob-activation"
        {...{ label, value }}
        words="activation"
        options={[...new Set([...choices.activations, value])]}
        onChoose={(to) => choose(to as Elementwise)}
      />
    </Knob>
  );
}

export function Knobs() {
  const { rate, loss, rule } = parts.settings.value!.training, { choices } = parts.scene.value!;
  return (
    <div id="knobs">
      <Knob label={t("knob.rate")}>
        <NumberInput
          id="knob-rate"
          label={t("setup.rate")}
          value={rate}
          brief={inFull(+rate.toPrecision(4))}
          onCommit={(rate) => setTraining({ rate })}
        />
      </Knob>
      <Activation />
      {rule === "backprop"
        ? (
          <Knob label={t("knob.loss")} words={t(`loss.${loss}`)}>
            <Select
              id="knob-loss"
              label={t("knob.loss")}
              words="loss"
              options={choices.losses}
              value={loss}
              onChoose={(loss) => setTraining({ loss })}
            />
          </Knob>
        )
        : (
          <Knob label={t("setup.rule")} words={t(`rule.${rule}`)}>
            <Select
              id="knob-rule"
              label={t("setup.rule")}
              words="rule"
              options={choices.rules}
              value={rule}
              onChoose={(rule) => setTraining({ rule })}
            />
          </Knob>
        )}
    </div>
  );
}
