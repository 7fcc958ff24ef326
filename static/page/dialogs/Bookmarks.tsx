import { NameInput } from "../fields.tsx";
import { IconButton } from "../Icon.tsx";
import { t } from "../messages.ts";
import { bookmarkHere, placeInWords, seek, toggleBookmark } from "../run/moves.ts";
import { act } from "../run/session.ts";
import { parts } from "../run/shown.ts";
import { closeDialog, Dialog } from "./Dialog.tsx";

export function Bookmarks() {
  const { bookmarks } = parts.settings.value!.about;
  return (
    <Dialog name="bookmarks">
      <p class="hint">{t("bookmarks.how")}</p>
      <ul class="listed">
        {bookmarks.map((mark) => (
          <li key={`${mark.updates} ${mark.beat}`}>
            <NameInput
              label={t("bookmarks.label")}
              placeholder={t("bookmarks.label")}
              value={mark.label}
              maxLength={200}
              onCommit={(label) => act({ do: "bookmark", ...mark, label })}
            />
            <button type="button" onClick={() => (closeDialog(), seek(mark))}>{placeInWords(mark)}</button>
            <IconButton
              name="bin"
              label={t("runs.delete")}
              onClick={() => act({ do: "bookmark", ...mark, remove: true })}
            />
          </li>
        ))}
      </ul>
      <button type="button" disabled={Boolean(bookmarkHere())} onClick={toggleBookmark}>{t("bookmarks.add")}</button>
    </Dialog>
  );
}
