// Says how Python is getting on, and what has gone wrong with it.
import type { Manifest } from "../page/generated.ts";
import type { Status } from "./notes.ts";

const element = <Tag extends keyof HTMLElementTagNameMap>(tag: Tag, fields: object) =>
  Object.assign(document.createElement(tag), fields);

export function banner(words: Manifest["words"]) {
  const root = document.documentElement, box = element("div", { id: "python" }), bar = element("progress", {});
  let status: Status = { is: "loading", share: 0 };

  function draw() {
    const say = (name: string) => words[root.lang][`site.${name}`];
    const isWaiting = status.is === "loading" || status.is === "starting";
    root.dataset.python = status.is;
    if (status.is === "ready") return box.remove();
    box.setAttribute("role", isWaiting ? "status" : "alert");
    const label = say(status.is), isFinal = status.is !== "not_kept";
    bar.ariaLabel = label;
    // The download has most of the bar. Starting, which follows, cannot tell how far it is.
    bar.value = status.is === "loading" ? 0.1 + 0.7 * status.share : 0.9;
    const button = element("button", {
      textContent: say(isFinal ? "reload" : "close"),
      onclick: () => isFinal ? location.reload() : box.remove(),
    });
    box.replaceChildren(element("span", { textContent: label }), isWaiting ? bar : button);
    root.append(box); // the body is the page's own to draw
  }

  new MutationObserver(draw).observe(root, { attributeFilter: ["lang"] });
  draw();
  return (now: Status) => {
    status = now;
    draw();
  };
}
