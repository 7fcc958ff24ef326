// The set-up panel: network, data, training, weights and notation, each opened on demand.
import { useEffect, useRef, useState } from "preact/hooks";
import { refusal } from "../api.ts";
import { Choice, NumberField } from "../fields.tsx";
import { IconButton } from "../Icon.tsx";
import { t } from "../messages.ts";
import { setTraining } from "../run/edits.ts";
import { send, whenCaughtUp } from "../run/session.ts";
import { parts } from "../run/shown.ts";
import { settingUp } from "../run/view.ts";
import { DataForm } from "./DataForm.tsx";
import { NetworkForm, StartForm } from "./NetworkForm.tsx";
import { WeightsForm } from "./WeightsForm.tsx";

const NOTATION = {
  delta: ["plus", "minus"],
  bias: ["bias", "threshold", "weight"],
  indices: ["to_from", "from_to"],
  letters: ["s,y,d", "z,a,t", "net,out"],
};

function TrainingForm() {
  const { training } = parts.settings.value!, { network } = parts.scene.value!, descends = training.rule === "backprop";
  const number = (name: "rate" | "momentum" | "l1" | "l2") => (
    <NumberField
      id={name}
      label={t(`setup.${name}`)}
      value={training[name]}
      onCommit={(to) => setTraining({ [name]: to })}
    />
  );
  function setFirst(sample: number) {
    const { rows } = parts.scene.value!.data;
    if (sample < 1 || sample > rows) throw refusal("sample_number", { rows });
    return setTraining({ first_sample: sample - 1 });
  }
  const { rules, losses: loss, optimizers, with_momentum } = parts.scene.value!.choices;
  const options = { rule: rules, loss, optimizer: optimizers, reduce: ["mean", "sum"], order: ["fixed", "shuffled"] };
  const choice = (name: keyof typeof options) => (
    <Choice
      id={name}
      label={t(`setup.${name}`)}
      words={name}
      options={options[name]}
      value={training[name]}
      onChoose={(to) => setTraining({ [name]: to })}
    />
  );
  return (
    <>
      {network.kind === "layered" && network.layers.length === 1 && choice("rule")}
      {number("rate")}
      {choice("loss")}
      {descends && choice("optimizer")}
      {descends && with_momentum.includes(training.optimizer) && number("momentum")}
      <NumberField
        whole
        id="batch"
        label={t("setup.batch")}
        placeholder={t("setup.all")}
        value={training.batch === "all" ? null : training.batch}
        onCommit={(batch) => setTraining({ batch })}
        onEmpty={() => setTraining({ batch: "all" })}
      />
      {choice("reduce")}
      {choice("order")}
      {training.order === "fixed" && (
        <NumberField whole label={t("setup.first_sample")} value={training.first_sample + 1} onCommit={setFirst} />
      )}
      {descends && number("l1")}
      {descends && number("l2")}
    </>
  );
}

function NotationForm() {
  const notation = () => parts.settings.value!.about.notation;
  return (
    <>
      {Object.entries(NOTATION).map(([name, options]) => (
        <Choice
          key={name}
          id={`notation-${name}`}
          label={t(`notation.${name}_title`)}
          words="notation"
          options={options}
          value={notation()[name as keyof typeof NOTATION]}
          onChoose={(to) => whenCaughtUp(() => send({ do: "describe", notation: { ...notation(), [name]: to } }))}
        />
      ))}
      <p class="hint">{t("notation.hint")}</p>
    </>
  );
}

const FORMS = {
  network: NetworkForm,
  data: DataForm,
  training: TrainingForm,
  start: StartForm,
  weights: WeightsForm,
  notation: NotationForm,
};

function Group({ name }: { name: keyof typeof FORMS }) {
  const [open, setOpen] = useState(name === "network"), Form = FORMS[name];
  return (
    <details id={`setup-${name}`} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{t(`setup.group.${name}`)}</summary>
      {open && (
        <div class="stack tight">
          <Form />
        </div>
      )}
    </details>
  );
}

function close() {
  settingUp.value = false;
  document.getElementById("open-setup")!.focus();
  scrollTo(0, 0);
}

export function Setup() {
  const panel = useRef<HTMLElement>(null);
  // On a phone it opens below the first screen.
  useEffect(() => void panel.current!.scrollIntoView({ block: "nearest" }), []);
  return (
    <aside id="setup" ref={panel} aria-label={t("top.setup")}>
      <div class="titled">
        <h2>{t("top.setup")}</h2>
        <IconButton name="close" label={t("top.close")} onClick={close} />
      </div>
      {Object.keys(FORMS).map((name) => <Group key={name} name={name as keyof typeof FORMS} />)}
    </aside>
  );
}
