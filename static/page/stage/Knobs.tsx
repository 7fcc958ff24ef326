// The three settings that every lecture turns: the rate, the activation and the loss. The rest are in the set-up.
import { NumberInput, Select } from "../fields.tsx";
import { inFull } from "../format.ts";
import { t } from "../messages.ts";
import { setNetwork, setTraining } from "../run/edits.ts";
import { setLayers } from "../run/layers.ts";
import { parts } from "../run/shown.ts";
import type { Recurrent } from "../generated.ts";

type Elementwise = Recurrent["activation"];

/** It is as wide as the words that it shows just now, and its own control lies unseen over them. */
const Chooser = <Option extends string>(props: Parameters<typeof Select<Option>>[0]) => (
  <div class="knob chooser">
    <small aria-hidden="true">{props.label}</small>
    <span aria-hidden="true">{t(`${props.words}.${props.value}`)}</span>
    <Select id={`knob-${props.words}`} {...props} />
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
    return setLayers((all) =>
      all.map((layer, n) => n < Math.max(1, all.length - 1) ? { ...layer, activation } : layer)
    );
  }
  const options = [...new Set([...choices.activations, value])];
  return <Chooser words="activation" {...{ label, value, options }} onChoose={(to) => choose(to as Elementwise)} />;
}

function LossOrRule() {
  const { loss, rule } = parts.settings.value!.training, { losses, rules } = parts.scene.value!.choices;
  if (rule === "backprop") {
    return (
      <Chooser
        words="loss"
        label={t("knob.loss")}
        options={losses}
        value={loss}
        onChoose={(loss) => setTraining({ loss })}
      />
    );
  }
  return (
    <Chooser
      words="rule"
      label={t("setup.rule")}
      options={rules}
      value={rule}
      onChoose={(rule) => setTraining({ rule })}
    />
  );
}

export function Knobs() {
  const { rate } = parts.settings.value!.training;
  return (
    <div id="knobs">
      <div class="knob">
        <small aria-hidden="true">{t("knob.rate")}</small>
        <NumberInput
          id="knob-rate"
          label={t("setup.rate")}
          value={rate}
          brief={inFull(+rate.toPrecision(4))}
          onCommit={(rate) => setTraining({ rate })}
        />
      </div>
      <Activation />
      <LossOrRule />
    </div>
  );
}
