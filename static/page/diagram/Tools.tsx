// The recurrent network's two choices: which picture is the large one, and which way its gradient is worked out.
import { t } from "../messages.ts";
import { act } from "../run/session.ts";
import { parts } from "../run/shown.ts";
import { folded } from "../run/view.ts";
import { Switch } from "../Switch.tsx";

export const PictureSwitch = () => (
  <Switch
    id="pictures"
    label={t("diagram.label")}
    options={[[false, "picture.unrolled"], [true, "picture.folded"]]}
    value={folded.value}
    choose={(to) => folded.value = to}
  />
);

export function RouteSwitch() {
  const { notation } = parts.settings.value!.about;
  return (
    <Switch
      label={t("route.label")}
      options={[["backward", "route.backward"], ["forward", "route.forward"]]}
      value={notation.route}
      choose={(route) => act({ do: "describe", notation: { ...notation, route } })}
    />
  );
}
