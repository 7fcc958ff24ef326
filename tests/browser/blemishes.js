// What a designer would mark on the page as it stands: overlapping, clipped, squeezed, tiny or untranslated text.
// It only reads, so the page is laid out once.
(language) => {
  const found = [];
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const boxOf = (element) => element.getBoundingClientRect();
  const seen = (element) => element.checkVisibility() && !element.closest(".unseen");
  const unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  // A line of type is taller than its digits, so boxes are trimmed to the ink.
  const ink = ({ left, right, top, height }) => (
    { left: left + 1, right: right - 1, top: top + 0.24 * height, bottom: top + 0.78 * height }
  );
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const passesSide = (box, frame) => box.left < frame.left - 0.5 || box.right > frame.right + 0.5;
  const passesEnd = (box, frame) => box.top < frame.top - 0.5 || box.bottom > frame.bottom + 0.5;
  const outside = (box, frame) => passesSide(box, frame) || passesEnd(box, frame);

  /** The boxes round an element that cut off what they hold. */
  const known = new Map([[document.body, []]]);
  function clips(element) {
    if (!known.has(element)) {
      const { overflowX, overflowY } = getComputedStyle(element);
      const isClip = overflowX !== "visible" && !element.matches("svg *");
      const own = isClip ? [{ element, box: boxOf(element), overflowX, overflowY }] : [];
      known.set(element, [...own, ...clips(element.parentElement)]);
    }
    return known.get(element);
  }

  /** Whether it can be read now. What a scroll bar can bring into sight is no blemish, except on the figure. */
  function isInSight(element, box, words) {
    for (const { element: around, box: frame, overflowX, overflowY } of clips(element)) {
      if (!outside(box, frame)) continue;
      const scrolls = (passesSide(box, frame) ? overflowX : overflowY) === "auto";
      if (!scrolls) found.push(`clipped: ${words}`);
      else if (around.matches(".room, #lesson-place")) found.push(`out of sight: ${words}`);
      return false;
    }
    return true;
  }

  const written = [];
  function write(element, box, words) {
    const [, , other] = written.find(([other, its]) => other !== element && meet(box, its)) ?? [];
    if (other) found.push(`overlap: ${words} | ${other}`);
    written.push([element, box, words]);
  }

  for (const drawing of all("#run :is(svg.figure:not(.thumbnail), .plot > svg)").filter(seen)) {
    const scale = boxOf(drawing).width / drawing.viewBox.baseVal.width / unit;
    const bodies = all(".node .body", drawing).map((body) => [body, boxOf(body)]);
    for (const text of all("text", drawing).filter((text) => text.textContent)) {
      const words = text.textContent, whole = boxOf(text), box = ink(whole);
      const font = parseFloat(getComputedStyle(text).fontSize);
      if (words.includes("…")) found.push(`cut short: ${words}`);
      // No run of letters is narrower than a fifth of their size each.
      if (whole.width / unit < 0.2 * font * words.length) found.push(`squeezed: ${words}`);
      if (scale * font < (text.closest(".label, .value") ? 13.5 : 11.5)) found.push(`tiny: ${words}`);
      if (isInSight(text, box, words)) write(text, box, words);
      for (const [body, its] of text.closest(".tag") ? [] : bodies) {
        // A circle does not fill the corners of its box.
        const inset = body.getAttribute("rx") > 20 ? 0.12 * its.height : 0;
        const solid = { left: its.left + inset, right: its.right - inset, top: its.top + inset, bottom: its.bottom - inset };
        if (body.parentNode !== text.parentNode && meet(box, solid)) found.push(`on a neuron: ${words}`);
        if (body.parentNode === text.parentNode && outside(box, its)) found.push(`out of its neuron: ${words}`);
      }
    }
  }

  const names = /Chalknet|Excel|LaTeX|NumPy|HTML|Enter|Home|Page(Up|Down)|Shift|Ctrl|xlsx|Wi-Fi|ReLU|Adam|ARFF|Orange|Moodle|tanh|softmax|target|sign|chalknet|setosa|versicolor|virginica|hmkcode/gi;
  const foreign = language === "ru" ? /[a-z]{4}/i : /[а-я]/i;
  const walker = document.createTreeWalker(document.querySelector("#app"), NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  for (let node; (node = walker.nextNode());) {
    const element = node.parentElement, words = node.data;
    if (!words.trim() || element.closest("select, title, h1") || element.matches("details:not([open])") || !seen(element)) continue;
    const isForeign = !element.closest(".credit, .math, .figure .node, .label") && foreign.test(words.replace(names, ""));
    if (isForeign || /undefined|NaN|\{\w+\}/.test(words)) found.push(`untranslated: ${words}`);
    if (element.closest("svg") || !element.closest("#run, header")) continue;
    const font = parseFloat(getComputedStyle(element).fontSize), isIndex = element.closest("sub, sup, .both");
    if (!font) continue;
    if (font / unit < 11.5 && !isIndex) found.push(`tiny: ${words}`);
    // Indices stand over one another by design, and what sticks to the screen lies over what scrolls under it.
    const mayOverlap = isIndex || element.closest("thead") || (innerWidth < 1000 && element.closest("#steps, .buttons, #side"));
    range.selectNode(node);
    for (const box of [...range.getClientRects()].map(ink)) {
      if (isInSight(element, box, words) && !mayOverlap) write(element, box, words);
    }
  }

  const board = document.querySelector("#arithmetic");
  if (board?.scrollTop) found.push("the board does not open at its first line");
  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) found.push("the page scrolls sideways");
  if (innerWidth > 1000 && page.scrollHeight > page.clientHeight) found.push("the page scrolls");
  const fitted = "button:not(.cells, .mark), header, #controls, #foot, #side, #setup, #board, #arithmetic, .large .scroller, dialog .content";
  for (const element of all(fitted)) {
    if (element.scrollWidth > element.clientWidth + 1 && element.clientWidth) found.push(`too wide: ${element.id || element.textContent}`);
  }
  return found;
}
