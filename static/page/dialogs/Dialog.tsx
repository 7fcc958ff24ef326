import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { IconButton } from "../Icon.tsx";
import { t } from "../messages.ts";
import { Notices } from "../Notices.tsx";
import { dialog, type DialogName } from "../run/view.ts";

export const closeDialog = () => dialog.value = null;

/** A modal dialog, titled by the message `top.<name>`. Escape and a click outside close it, but not the end of a double click. */
export function Dialog(
  { name, tools, children }: { name: DialogName; tools?: ComponentChildren; children: ComponentChildren },
) {
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const box = element.current!, opener = document.activeElement as HTMLElement | null;
    box.showModal();
    return () => {
      box.close();
      opener?.focus();
    };
  }, []);
  return (
    <dialog
      ref={element}
      id={`${name}-dialog`}
      aria-labelledby="dialog-title"
      // A file picker that is dismissed sends its own `cancel` up to here.
      onCancel={(event) => event.target === element.current && closeDialog()}
      onMouseDown={(event) => event.target === element.current && event.detail < 2 && closeDialog()}
    >
      <div class="titled">
        <h2 id="dialog-title">{t(`top.${name}`)}</h2>
        <div class="row">
          {tools}
          <IconButton name="close" label={t("top.close")} onClick={closeDialog} />
        </div>
      </div>
      <div class="content stack">{children}</div>
      <Notices />
    </dialog>
  );
}
