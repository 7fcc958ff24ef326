// Predict, then reveal: the student's answer form, and the lecturer's view of the spread.
import { useEffect, useState } from "preact/hooks";
import { api, refusal } from "../api.ts";
import { inFull, readNumber, show } from "../format.ts";
import { Formula } from "../Math.tsx";
import { browserToken, recall, remember } from "../memory.ts";
import { t } from "../messages.ts";
import { complain } from "../run/feedback.ts";
import { browserKey } from "../run/keys.ts";
import { reveal } from "../run/moves.ts";
import { connected, desk, isOwner, state } from "../run/shown.ts";
import { notice } from "../run/view.ts";
import type { Question, Tally } from "../generated.ts";

const call = <T,>(method: string, tail = "", json?: object, signal?: AbortSignal) =>
  api<T>(`/api/desks/${desk.value!.id}/question${tail}`, { method, json, key: browserKey(), signal });

const TRY_MS = 2500;

function Spread({ tally, digits, marked }: { tally: Tally; digits: number; marked: boolean }) {
  const most = Math.max(1, ...tally.groups.map((group) => group.count));
  return (
    <table class="bars spread">
      <tbody>
        {tally.groups.map(({ value, count, right, slip }) => (
          <tr key={value} class={marked && right ? "right" : ""}>
            <th scope="row" class="math">{show(value, digits)}</th>
            <td>
              <span style={`width:${100 * count / most}%`} />
              {marked && <small>{right ? t("question.right") : slip && t(`slip.${slip}`)}</small>}
            </td>
            <td>{count}</td>
          </tr>
        ))}
        {tally.others > 0 && (
          <tr>
            <th scope="row" colSpan={2}>{t("question.others")}</th>
            <td>{tally.others}</td>
          </tr>
        )}
      </tbody>
    </table>
  );
}

/** The lecturer's screen is the class's too, so the spread is shown on request and unmarked until the reveal. */
function Asker({ question }: { question: Question }) {
  const [peeking, setPeeking] = useState(false), [tally, setTally] = useState<Tally | null>(null);
  useEffect(() => {
    if (!peeking) return;
    const load = () => call<Tally>("GET", "/tally").then(setTally, () => {}), timer = setInterval(load, 1000);
    load();
    return () => clearInterval(timer);
  }, [peeking]);
  const { answers } = question, followers = Math.max(answers, state.value!.followers);
  return (
    <>
      {followers > 0 && <p id="answer-count">{t("question.answered", { answers, followers })}</p>}
      <div class="row">
        <button type="button" class="primary" id="reveal" onClick={reveal}>{t("question.reveal")}</button>
        {followers > 0 && (
          <button type="button" id="peek" aria-pressed={peeking} onClick={() => setPeeking(!peeking)}>
            {t("question.spread")}
          </button>
        )}
      </div>
      {peeking && tally && <Spread tally={tally} digits={question.digits} marked={false} />}
    </>
  );
}

const ownAnswer = (question: Question) => {
  const [id, value] = recall<[string, number | null]>("answer", ["", null]);
  return id === question.id ? value : null;
};

function Answerer({ question }: { question: Question }) {
  const [sent, setSent] = useState(ownAnswer(question)), [text, setText] = useState(sent === null ? "" : inFull(sent));
  // A phone's numeric keyboard has no e, and nobody should have to count ten zeros.
  const long = question.digits > 9;
  const [waiting, setWaiting] = useState<number | null>(null);
  // Another tab of this browser may change the answer.
  useEffect(() => {
    const reread = () => setSent(ownAnswer(question));
    addEventListener("storage", reread);
    return () => removeEventListener("storage", reread);
  }, []);
  // A request on a failing network may never end, so it is made again until one arrives.
  useEffect(() => {
    if (waiting === null) return;
    let attempt = new AbortController();
    function post() {
      attempt.abort();
      attempt = new AbortController();
      call("PUT", "/answer", { question: question.id, token: browserToken(), value: waiting }, attempt.signal).then(
        () => (remember("answer", [question.id, waiting]), setSent(waiting), setWaiting(null)),
        (error) => error.status && (complain(error), setWaiting(null)),
      );
    }
    const timer = setInterval(post, TRY_MS);
    post();
    return () => (clearInterval(timer), attempt.abort());
  }, [waiting, connected.value]);
  function submit(event: Event) {
    event.preventDefault();
    const value = readNumber(text);
    if (value === null) return complain(refusal("not_a_number", { text }));
    notice.value = null;
    setWaiting(value);
  }
  const settled = sent === null ? t("question.anonymous") : t("question.sent", { value: inFull(sent) });
  return (
    <form class="stack" onSubmit={submit}>
      <div class="row answering">
        <button
          type="button"
          aria-label={t("question.sign")}
          onClick={() => setText(/^\s*[-−]/.test(text) ? text.replace(/[-−]/, "") : `−${text}`)}
        >
          ±
        </button>
        <input
          id="answer"
          required
          inputMode={long ? "text" : "decimal"}
          autocomplete="off"
          aria-label={t("question.your")}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button type="submit" class="primary">{t("question.send")}</button>
      </div>
      <p class="hint" role="status" id="answer-status">
        {t("question.digits", { digits: question.digits })} {long && t("question.exponent")}{" "}
        {waiting === null ? settled : t("question.sending", { value: inFull(waiting) })}
      </p>
    </form>
  );
}

function Verdict({ tally, own }: { tally: Tally; own: number }) {
  const group = tally.groups.find(({ value, tolerance }) => Math.abs(own - value) <= tolerance), value = inFull(own);
  if (Math.abs(own - tally.value) <= tally.tolerance) {
    return <p id="verdict" class="right">{t("question.you_right", { value })}</p>;
  }
  return (
    <p id="verdict" class="problem">
      {t("question.you_wrong", { value })}
      {group?.slip ? `: ${t(`slip.${group.slip}`)}.` : "."}
    </p>
  );
}

export function QuestionPanel({ question }: { question: Question }) {
  const { tally } = question, own = isOwner.value ? null : ownAnswer(question);
  return (
    <section id="question" class={tally ? "stack revealed" : "stack"}>
      <h2>
        <Formula of={["row", question.symbol, " = "]} />
        {tally ? show(tally.value, question.digits) : "?"}
      </h2>
      {!tally && (isOwner.value
        ? <Asker key={question.id} question={question} />
        : <Answerer key={question.id} question={question} />)}
      {tally && own !== null && <Verdict {...{ tally, own }} />}
      {tally && <Spread tally={tally} digits={question.digits} marked />}
    </section>
  );
}
