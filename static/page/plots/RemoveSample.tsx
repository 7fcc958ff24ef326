// The cell that removes a sample from a table that is being edited.
import { IconButton } from "../Icon.tsx";
import { t } from "../messages.ts";
import { setRow } from "../run/edits.ts";
import { complain } from "../run/feedback.ts";

export function RemoveSample({ row, rows }: { row: number; rows: number }) {
  return (
    <td>
      <IconButton
        name="close"
        label={t("samples.remove", { row: row + 1 })}
        disabled={rows < 2}
        onClick={() => setRow(row, {}).catch(complain)}
      />
    </td>
  );
}
