// The network's shape and its start.
import { addLayer, resize } from "../diagram/Builder.tsx";
import { Choice, NumberField, NumberInput, Select } from "../fields.tsx";
import { t } from "../messages.ts";
import { change } from "../run/changes.ts";
import { redraw, setNetwork } from "../run/edits.ts";
import { complain } from "../run/feedback.ts";
import { parts } from "../run/shown.ts";
import type { Init, Layer, Layered, Recurrent } from "../generated.ts";
import { ByTick } from "./ByTick.tsx";

const activations = () => parts.scene.value!.choices.activations;

function Layers({ network }: { network: Layered }) {
  const { layers } = network,
    set = (n: number, given: Partial<Layer>) => setNetwork({ layers: layers.with(n, { ...layers[n], ...given }) });
  const hidden = layers.slice(0, -1),
    shared = new Set(hidden.map((layer) => layer.activation)).size === 1 ? hidden[0].activation : null;
  return (
    <>
      <NumberField
        whole
        id="setup-inputs"
        label={t("setup.inputs")}
        value={network.inputs}
        onCommit={(inputs) => setNetwork({ inputs })}
      />
      <table class="layers">
        <thead>
          <tr>
            <th scope="col">{t("setup.layer")}</th>
            <th scope="col">{t("setup.size")}</th>
            <th scope="col">{t("setup.activation")}</th>
            <th scope="col" title={t("setup.slope")}>
              <i class="math">{parts.scene.value!.letters.slope}</i>
            </th>
          </tr>
        </thead>
        <tbody>
          {layers.map(({ size, activation, slope }, n) => {
            const of = (key: string) => `${t(key)}, ${t("figure.layer", { column: n + 1 })}`;
            const options = n === layers.length - 1 && size > 1
              ? [...activations(), "softmax" as const]
              : activations();
            return (
              <tr key={n}>
                <th scope="row">{n + 1}</th>
                <td>
                  <NumberInput
                    whole
                    label={of("setup.size")}
                    value={size}
                    onCommit={(typed) => resize(network, n + 1, typed)}
                  />
                </td>
                <td>
                  <Select
                    label={of("setup.activation")}
                    words="activation"
                    options={options}
                    value={activation}
                    onChoose={(to) => set(n, { activation: to })}
                  />
                </td>
                <td>
                  <NumberInput label={of("setup.slope")} value={slope} onCommit={(typed) => set(n, { slope: typed })} />
                </td>
              </tr>
            );
          })}
        </tbody>
      </table>
      {layers.length > 2 && (
        <Choice
          id="hidden-activation"
          label={t("setup.hidden")}
          words="activation"
          options={shared ? activations() : ["mixed" as const, ...activations()]}
          value={shared ?? "mixed"}
          onChoose={(activation) =>
            activation !== "mixed" &&
            setNetwork({ layers: [...hidden.map((layer) => ({ ...layer, activation })), layers.at(-1)!] })}
        />
      )}
      <div class="row">
        <button type="button" onClick={() => addLayer(network, layers.length - 1).catch(complain)}>
          {t("build.layer")}
        </button>
        <button
          type="button"
          id="remove-layer"
          disabled={layers.length < 2}
          onClick={() => resize(network, layers.length - 1, 0).catch(complain)}
        >
          {t("build.no_layer")}
        </button>
      </div>
      <Choice
        id="bias"
        label={t("setup.bias")}
        words="bias"
        options={["trained", "frozen", "none"]}
        value={network.bias}
        onChoose={(bias) => setNetwork({ bias })}
      />
    </>
  );
}

function TicksForm({ network }: { network: Recurrent }) {
  const { neurons, decay } = network;
  const fed = network.fed ?? neurons, outputs = network.outputs ?? neurons;
  // T and L cannot be above M; and when every neuron was fed, every neuron stays fed.
  const setNeurons = (to: number) =>
    setNetwork({ neurons: to, fed: fed === neurons ? to : Math.min(fed, to), outputs: Math.min(outputs, to) });
  const setDecay = (given: object) => setNetwork({ decay: { ...decay, ...given } });
  return (
    <>
      <NumberField whole id="neurons" label={t("setup.neurons")} value={neurons} onCommit={setNeurons} />
      {(["inputs", "fed", "outputs", "ticks"] as const).map((name) => (
        <NumberField
          key={name}
          whole
          id={`setup-${name}`}
          label={t(`setup.${name}`)}
          value={network[name]}
          onCommit={(to) => setNetwork({ [name]: to })}
        />
      ))}
      <ByTick />
      <Choice
        label={t("setup.activation")}
        words="activation"
        options={activations()}
        value={network.activation}
        onChoose={(activation) => setNetwork({ activation })}
      />
      <NumberField label={t("setup.slope")} value={network.slope} onCommit={(slope) => setNetwork({ slope })} />
      <NumberField
        id="decay"
        label={t("setup.decay")}
        value={decay.constant}
        onCommit={(constant) => setDecay({ constant })}
      />
      <Choice
        label={t("setup.law")}
        words="decay"
        options={["exponential", "hyperbolic"]}
        value={decay.law}
        onChoose={(law) => setDecay({ law })}
      />
      <Choice
        label={t("setup.decay_on")}
        words="decay"
        options={["input", "lateral"]}
        value={decay.on}
        onChoose={(on) => setDecay({ on })}
      />
    </>
  );
}

function setKind(kind: string) {
  const { outputs, data, inputs: values, network: { init, inputs: heard } } = parts.scene.value!;
  // A layer takes a window of a series at once, and a recurrent network a value on each tick.
  const [inputs, ticks] = !data.is_series ? [heard, 3] : kind === "layered" ? [values, 0] : [1, values];
  const activation = data.is_series ? "linear" : "tanh";
  const network = kind === "layered"
    ? { kind, inputs, init, layers: [{ size: 2, activation: "tanh" }, { size: outputs, activation }] }
    : { kind, inputs, outputs, neurons: Math.max(3, outputs), ticks, init: { kind: "uniform" } };
  return change({ network, training: kind === "layered" ? {} : { rate: 0.1 } });
}

export function NetworkForm() {
  const { network } = parts.scene.value!;
  return (
    <>
      <Choice
        id="kind"
        label={t("setup.kind")}
        words="kind"
        options={["layered", "recurrent"]}
        value={network.kind}
        onChoose={setKind}
      />
      {network.kind === "layered" ? <Layers network={network} /> : <TicksForm network={network} />}
    </>
  );
}

const INIT_FIELDS: Partial<Record<Init["kind"], ("low" | "high" | "value")[]>> = {
  uniform: ["low", "high"],
  constant: ["value"],
};

export function StartForm() {
  const { init } = parts.scene.value!.network,
    set = (given: Partial<Init>) => setNetwork({ init: { ...init, ...given } }, false);
  const fields = INIT_FIELDS[init.kind] ?? [];
  return (
    <>
      <Choice
        id="init"
        label={t("setup.init")}
        words="init"
        options={["uniform", "xavier", "he", "zeros", "constant"]}
        value={init.kind}
        onChoose={(kind) => set({ kind })}
      />
      {fields.map((name) => (
        <NumberField
          key={name}
          label={t(`setup.${name}`)}
          value={init[name]}
          onCommit={(to) => set({ [name]: to })}
        />
      ))}
      <NumberField
        whole
        label={t("setup.seed")}
        value={parts.settings.value!.training.seed}
        onCommit={(seed) => change({ training: { seed }, keep_weights: false })}
      />
      <button type="button" id="redraw" data-repeats onClick={redraw}>{t("setup.redraw")}</button>
    </>
  );
}
