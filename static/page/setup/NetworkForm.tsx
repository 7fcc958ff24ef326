// The network's shape and its start.
import { Choice, NumberField, NumberInput, Select } from "../fields.tsx";
import { t } from "../messages.ts";
import { change } from "../run/changes.ts";
import { setNetwork } from "../run/edits.ts";
import { complain } from "../run/feedback.ts";
import { addLayer, resize, setLayer, setLayers } from "../run/layers.ts";
import { parts } from "../run/shown.ts";
import type { Init, Layered, Recurrent } from "../generated.ts";
import { ByTick } from "./ByTick.tsx";

const activations = () => parts.scene.value!.choices.activations;

function Layers({ network }: { network: Layered }) {
  const { layers } = network, hidden = layers.slice(0, -1);
  const shared = new Set(hidden.map((layer) => layer.activation)).size === 1 ? hidden[0].activation : null;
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
                    onCommit={(typed) => resize(n + 1, () => typed)}
                  />
                </td>
                <td>
                  <Select
                    label={of("setup.activation")}
                    words="activation"
                    options={options}
                    value={activation}
                    onChoose={(to) => setLayer(n, { activation: to })}
                  />
                </td>
                <td>
                  <NumberInput
                    label={of("setup.slope")}
                    value={slope}
                    onCommit={(typed) => setLayer(n, { slope: typed })}
                  />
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
            setLayers((all) => all.map((layer, n) => n < all.length - 1 ? { ...layer, activation } : layer))}
        />
      )}
      <div class="row">
        <button type="button" onClick={() => addLayer(layers.length - 1).catch(complain)}>
          {t("build.layer")}
        </button>
        <button
          type="button"
          id="remove-layer"
          disabled={layers.length < 2}
          onClick={() => setLayers((all) => all.toSpliced(-2, 1)).catch(complain)}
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

/** T and L cannot be above M; and when every neuron was fed, every neuron stays fed. */
const setNeurons = (to: number) =>
  setNetwork((network) => {
    const { neurons, fed, outputs } = network as Recurrent;
    return { neurons: to, fed: fed === neurons ? to : Math.min(fed!, to), outputs: Math.min(outputs!, to) };
  });

const setDecay = (given: Partial<Recurrent["decay"]>) =>
  setNetwork((network) => ({ decay: { ...(network as Recurrent).decay, ...given } }));

function TicksForm({ network }: { network: Recurrent }) {
  const { neurons, decay } = network;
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

/** A small network of another kind, for the same data. */
function ofKind(kind: string) {
  const { outputs, data, inputs: window, network: { init, inputs } } = parts.scene.value!;
  // A layer takes a window of a series at once, and a recurrent network a value on each tick.
  if (kind === "layered") {
    const layers = [{ size: 2, activation: "tanh" }, { size: outputs, activation: data.is_series ? "linear" : "tanh" }];
    return { network: { kind, init, layers, inputs: data.is_series ? window : inputs } };
  }
  const ticks = data.is_series ? { inputs: 1, ticks: window } : { inputs, ticks: 3 };
  const network = { kind, outputs, neurons: Math.max(3, outputs), init: { kind: "uniform" }, ...ticks };
  return { network, training: { rate: 0.1 } };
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
        onChoose={(kind) => change(() => ofKind(kind))}
      />
      {network.kind === "layered" ? <Layers network={network} /> : <TicksForm network={network} />}
    </>
  );
}

const INIT_FIELDS: Partial<Record<Init["kind"], ("low" | "high" | "value")[]>> = {
  uniform: ["low", "high"],
  constant: ["value"],
};

const setInit = (given: Partial<Init>) => setNetwork(({ init }) => ({ init: { ...init, ...given } }), false);

const seed = () => parts.settings.value!.training.seed;
const drawFrom = (wanted: () => number) => change(() => ({ training: { seed: wanted() }, keep_weights: false }));
const redraw = () => drawFrom(() => (seed() + 1) % 2 ** 32).catch(complain);

export function StartForm() {
  const { init } = parts.scene.value!.network, fields = INIT_FIELDS[init.kind] ?? [];
  return (
    <>
      <Choice
        id="init"
        label={t("setup.init")}
        words="init"
        options={["uniform", "xavier", "he", "zeros", "constant"]}
        value={init.kind}
        onChoose={(kind) => setInit({ kind })}
      />
      {fields.map((name) => (
        <NumberField
          key={name}
          label={t(`setup.${name}`)}
          value={init[name]}
          onCommit={(to) => setInit({ [name]: to })}
        />
      ))}
      <NumberField whole label={t("setup.seed")} value={seed()} onCommit={(typed) => drawFrom(() => typed)} />
      <button type="button" id="redraw" data-repeats onClick={redraw}>{t("setup.redraw")}</button>
    </>
  );
}
