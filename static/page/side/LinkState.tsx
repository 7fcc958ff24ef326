// Freezes, cuts or restores the selected link.
import { t } from "../messages.ts";
import { setWiring } from "../run/edits.ts";
import { complain } from "../run/feedback.ts";
import { parts } from "../run/shown.ts";
import { Switch } from "../Switch.tsx";
import type { Detail } from "../generated.ts";

type State = NonNullable<Detail["state"]>;

export function LinkState({ detail: { place, state } }: { detail: Detail }) {
  const parameter = Number(place.slice(1));
  if (!state) return null;
  const states: State[] = parameter < parts.scene.value!.weights
    ? ["trained", "frozen", "absent"]
    : ["trained", "frozen"];
  return (
    <Switch
      id="link-state"
      label={t("wiring.label")}
      options={states.map((each) => [each, `wiring.${each}`])}
      value={state}
      choose={(to) => to !== state && setWiring(parameter, to).catch(complain)}
    />
  );
}
