import { SHORTCUTS } from "../keyboard.ts";
import { t } from "../messages.ts";
import { Dialog } from "./Dialog.tsx";

export const Keys = () => (
  <Dialog name="keys">
    <table tabIndex={0} class="keys">
      <tbody>
        {SHORTCUTS.map(({ name, caps }) => (
          <tr key={name}>
            <th scope="row">{caps.map((cap) => <kbd key={cap}>{cap === "Space" ? t("keys.space") : cap}</kbd>)}</th>
            <td>{t(`keys.${name}`)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  </Dialog>
);
