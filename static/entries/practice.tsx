// Practice: the teacher's page, its printouts, the link for the class and a student's variant.
import { render } from "preact";
import { pagePath } from "../page/base.ts";
import { loadMessages } from "../page/messages.ts";
import { ignoreSecondClicks } from "../page/presses.ts";
import { Failure } from "../practice/Frame.tsx";
import { join, openSeat } from "../practice/seat.ts";
import { Student } from "../practice/Student.tsx";
import { DamagedSet, Teacher } from "../practice/Teacher.tsx";
import { isDamage, openSet, showPrintout } from "../practice/teaching.ts";
import "../styles/practice.css";

async function teacherPage(id: string) {
  try {
    return <Teacher set={await openSet(id)} />;
  } catch (error) {
    if (!isDamage(error)) throw error;
    return <DamagedSet {...{ id, error }} />;
  }
}

async function open() {
  const [, area, id, printout] = pagePath().split("/");
  if (area === "practice" && printout) return showPrintout(id, printout);
  if (area === "practice") return render(await teacherPage(id), document.body);
  render(<Student seat={await openSeat(area === "p" ? await join(id) : id)} />, document.body);
}

ignoreSecondClicks();
loadMessages().then(() => open().catch((error) => render(<Failure error={error} />, document.body)));
