// A student at a desk of their own keeps an ear on the one that they left, to be called back or told of a question.
import { computed, effect, signal, untracked } from "@preact/signals";
import { Connection } from "./connection.ts";
import { complain, say } from "./feedback.ts";
import { watch } from "./session.ts";
import { desk, isOwner, state } from "./shown.ts";

const gone = signal<string | null>(null);
/** What this desk's owner was following: desks/ID or runs/ID. */
export const leader = computed(() => {
  const left = isOwner.value ? desk.value?.left : null;
  const path = left ? left.desk ? `desks/${left.desk}` : `runs/${left.run}` : null;
  return path === gone.value ? null : path;
});
export const leaderAsks = signal(false);

export const rejoin = () => leader.value && watch(leader.value).catch(complain);

async function comeBack(path: string) {
  const { kept, trouble } = state.value!;
  await watch(path);
  say(kept && !trouble ? "follow.called_kept" : "follow.called");
}

effect(() => {
  const path = leader.value;
  leaderAsks.value = false;
  if (!path) return;
  // The count is stored with the desk, so a recall that came while this page was offline or closed is not missed.
  const { recalls } = untracked(() => desk.value!.left!);
  const line: Connection = new Connection(path, undefined, {
    view: () => ({ away: true }),
    frame(_, now) {
      if (!now?.desk) return;
      leaderAsks.value = Boolean(now.desk.question && !now.desk.question.tally);
      if (now.desk.recalls <= recalls) return;
      line.close();
      comeBack(path).catch(complain);
    },
    gone: () => gone.value = path,
  });
  return () => line.close();
});
