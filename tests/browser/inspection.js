// Waits until the page shows what it was sent to, and looks it over in both languages.
async (blemishes, { shown, watch }) => {
  const one = (selector) => document.querySelector(selector);
  const frame = () => new Promise(requestAnimationFrame);
  const unit = () => parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;

  function isLaidOut() {
    const sheet = one(".sheet"), room = one(".room");
    const size = room && [room.offsetWidth, room.offsetHeight].map((length) => 10 * Math.floor(length / unit() / 10));
    const fits = (plot) => Math.abs(plot.viewBox.baseVal.height * unit() - plot.parentNode.offsetHeight) < 1.5 &&
      Math.abs(plot.viewBox.baseVal.width * unit() - plot.parentNode.offsetWidth) < 1.5;
    const phases = one("#phases");
    if (phases?.offsetWidth && Math.abs(phases.dataset.room * unit() - phases.offsetWidth) >= 1) return false;
    return (!sheet?.checkVisibility() || (sheet.dataset.room === `${size}` && !sheet.dataset.stale)) &&
      [...document.querySelectorAll(".plot > svg")].filter((plot) => plot.checkVisibility()).every(fits) && document.fonts.status === "loaded";
  }

  async function until(isSo, what) {
    const deadline = performance.now() + 20_000;
    while (!isSo()) {
      if (performance.now() > deadline) throw new Error(`never came: ${what}`);
      await frame();
    }
  }

  /** With the lesson's words at the top of the screen, what they speak of is on it too, whole and large enough. */
  function unwatched() {
    const plot = one({ network: "#diagram", neurons: "#diagram" }[watch] ?? `#${watch}`);
    if (!plot) return [`nothing to watch: ${watch}`];
    const { top, bottom, left, right, height } = plot.getBoundingClientRect();
    const from = innerWidth < 1000 ? one("#lesson-place").getBoundingClientRect().top : 0;
    const to = innerWidth < 1000 ? from + innerHeight - 56 : one("#rail").getBoundingClientRect().bottom;
    const isWhole = top >= from && bottom <= to + 1 && left >= 0 && right <= innerWidth;
    return isWhole && height >= 80 && right - left >= 260 ? [] : [`not on the screen: ${watch}`];
  }

  /** On a phone the formula shares the screen with the lesson's words, and at the start with the top bars too. */
  function belowTheFold() {
    const line = one(".work:not(.under-way):has(#lesson-strip) #arithmetic .line");
    if (innerWidth > 1000 || !line) return [];
    const from = one(one("#board").dataset.beat === "0" ? "header" : "#lesson-place").getBoundingClientRect().top;
    return line.getBoundingClientRect().bottom <= from + innerHeight - 56 ? [] : ["the formula is below the fold"];
  }

  await until(() => shown.every(one), shown);
  const found = [];
  for (const turn of [1, 2]) {
    const language = document.documentElement.lang;
    await until(isLaidOut, `a layout for ${shown} at ${innerWidth}`);
    found.push(...blemishes(language), ...belowTheFold(), ...watch ? unwatched() : []);
    if (turn === 2) break;
    one("#language").click();
    await until(() => document.documentElement.lang !== language, "the other language");
    await null;
  }
  return [...new Set(found)].sort();
}
