// The teacher's page: the link for the class, the printouts, and how the class is doing.
import { useRef, useState } from "preact/hooks";
import { holds, reasonOf } from "../page/api.ts";
import { urlOf } from "../page/base.ts";
import { inLanguage, t } from "../page/messages.ts";
import { once } from "../page/presses.ts";
import { LetPhonesIn, publicAddresses } from "../page/reach.tsx";
import { Class } from "./Class.tsx";
import { Notice, slipWords, Top } from "./Frame.tsx";
import { deleteSet, download, type PracticeSet } from "./teaching.ts";

function ClassLink({ link }: { link: string }) {
  const dialog = useRef<HTMLDialogElement>(null), text = useRef<HTMLParagraphElement>(null);
  const [copied, setCopied] = useState("");
  const code = <img src={urlOf(`/qr.svg?text=${encodeURIComponent(link)}`)} alt={t("practice.teacher.qr")} />;
  const copy = () => {
    getSelection()!.selectAllChildren(text.current!);
    // Plain http has no navigator.clipboard.
    if (document.execCommand("copy")) setCopied(link);
  };
  return (
    <>
      {code}
      <p class="address" ref={text}>{link}</p>
      <div class="pair">
        <button type="button" onClick={() => dialog.current!.showModal()}>{t("practice.teacher.enlarge")}</button>
        <button type="button" onClick={copy}>{t(`practice.teacher.${copied === link ? "copied" : "copy"}`)}</button>
      </div>
      <dialog ref={dialog} class="large" aria-label={t("practice.teacher.class_link")}>
        <form method="dialog">
          <img {...code.props} />
          <p>{link}</p>
          <button type="submit">{t("practice.teacher.close")}</button>
        </form>
      </dialog>
    </>
  );
}

function Delete({ id, onDone, onProblem }: { id: string; onDone(): void; onProblem(error: unknown): void }) {
  const remove = () => confirm(t("practice.teacher.confirm")) && deleteSet(id).then(onDone, onProblem);
  return <button type="button" class="quiet problem" onClick={remove}>{t("practice.teacher.delete")}</button>;
}

const Deleted = () => (
  <Notice>
    <p role="status">{t("practice.teacher.deleted")}</p>
    <a href={urlOf("/")}>Chalknet</a>
  </Notice>
);

/** All that its teacher can do with a set that cannot be read is to delete it. */
export function DamagedSet({ id, error }: { id: string; error: unknown }) {
  const [problem, setProblem] = useState(error), [deleted, setDeleted] = useState(false);
  if (deleted) return <Deleted />;
  return (
    <Notice>
      <p role="alert">{reasonOf(problem)}</p>
      <Delete id={id} onDone={() => setDeleted(true)} onProblem={setProblem} />
    </Notice>
  );
}

export function Teacher({ set }: { set: PracticeSet }) {
  const origins = publicAddresses(), [chosen, setOrigin] = useState<string>();
  const origin = chosen ?? origins[0] ?? urlOf("");
  const [problem, setProblem] = useState<unknown>(null);
  const [deleted, setDeleted] = useState(false);
  const page = `/practice/${set.id}`, sheets = urlOf(`${page}/sheets?origin=${encodeURIComponent(origin)}`);
  const [exported, setExported] = useState(false);
  const about = { digits: set.digits, count: set.links.length, values: Object.keys(set.symbols).length };
  const save = (name: string) =>
    once(name, () => download(set, name)).then(
      () => (setProblem(null), setExported(name === "moodle.xml")),
      setProblem,
    );
  if (deleted) return <Deleted />;
  return (
    <>
      <Top heading={t("practice.name")} title={inLanguage(set.title)} />
      <main class="teacher">
        <section class="handing stack">
          <h2>{t("practice.teacher.class_link")}</h2>
          {!origins.length && <LetPhonesIn />}
          <ClassLink link={origin + set.class_link} />
          {origins.length > 1 && (
            <select
              aria-label={t("practice.teacher.address")}
              onChange={(event) => setOrigin(event.currentTarget.value)}
            >
              {origins.map((each) => <option key={each}>{each}</option>)}
            </select>
          )}
          <p class="hint">{t("practice.teacher.class_hint")}</p>
        </section>
        <div class="overview">
          <div class="stack">
            <div class="row">
              <a class="button" href={sheets} target="_blank">{t("practice.teacher.sheets")}</a>
              <a class="button" href={urlOf(`${page}/key`)} target="_blank">{t("practice.teacher.key")}</a>
              <button type="button" onClick={() => save("moodle.xml")}>{t("practice.teacher.moodle")}</button>
              <button type="button" onClick={() => save("results.csv")}>{t("practice.teacher.csv")}</button>
              <Delete id={set.id} onDone={() => setDeleted(true)} onProblem={setProblem} />
            </div>
            {holds(problem) && <p class="problem" role="alert">{reasonOf(problem)}</p>}
            {exported && <p role="status">{t("practice.teacher.moodle_hint")}</p>}
            <p class="hint">
              {t("practice.teacher.about", about)} · {set.seed === null
                ? t("practice.teacher.own_numbers")
                : t("practice.teacher.seed", { seed: String(set.seed) })}
              <br />
              {t("practice.teacher.not_an_exam")} {inLanguage(set.simplified)}
            </p>
            {set.blurred.length > 0 && (
              <p class="warning">{t("practice.teacher.blurred", { slips: slipWords(set.blurred) })}</p>
            )}
          </div>
          <Class set={set} origin={origin} sheets={sheets} />
        </div>
      </main>
    </>
  );
}
