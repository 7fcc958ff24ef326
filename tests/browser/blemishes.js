// What a designer would mark on the page as it stands: overlapping, clipped, squeezed, tiny or untranslated text.
(language) => {
  const found = [];
  const seen = (element) => element.checkVisibility() && !element.closest(".unseen");
  // A line of type is taller than its digits, so boxes are trimmed to the ink.
  const ink = (element) => {
    const { left, right, top, height } = element.getBoundingClientRect();
    return { left: left + 1, right: right - 1, top: top + 0.22 * height, bottom: top + 0.8 * height };
  };
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

  const outside = (box, frame) =>
    box.left < frame.left || box.right > frame.right || box.top < frame.top || box.bottom > frame.bottom;

  /** Its width as drawn, over the width that its letters have at their own size. */
  const stretch = (text) => {
    const twin = text.cloneNode(true);
    twin.removeAttribute("textLength");
    text.after(twin);
    const natural = twin.getBoundingClientRect().width;
    twin.remove();
    return natural ? text.getBoundingClientRect().width / natural : 1;
  };

  for (const figure of document.querySelectorAll("svg.figure:not(.thumbnail)")) {
    const frame = figure.getBoundingClientRect(), room = figure.closest(".room")?.getBoundingClientRect() ?? frame;
    const names = [...figure.querySelectorAll(".data-name")].map((name) => name.textContent.slice(name.firstChild.textContent.length));
    found.push(...names.filter((name) => name.includes("…")).map((name) => `cut short: ${name}`));
    const texts = [...figure.querySelectorAll("text")].filter(seen).map((text) => [text, ink(text)]);
    const bodies = [...figure.querySelectorAll(".node .body")].map((body) => [body, body.getBoundingClientRect()]);
    texts.forEach(([text, box], n) => {
      const words = text.textContent;
      if (outside(box, frame)) found.push(`clipped: ${words}`);
      else if (outside(box, room)) found.push(`out of sight: ${words}`);
      if (stretch(text) < 0.9) found.push(`squeezed: ${words}`);
      if (text.closest(".label") || text.matches(".value")) {
        if (parseFloat(getComputedStyle(text).fontSize) < 14) found.push(`tiny: ${words}`);
      }
      for (const [other, its] of texts.slice(0, n)) {
        if (meet(box, its)) found.push(`overlap: ${words} | ${other.textContent}`);
      }
      for (const [body, its] of bodies) {
        // A circle does not fill the corners of its box.
        const inset = body.getAttribute("rx") > 20 ? 0.12 * its.height : 0;
        const solid = { left: its.left + inset, right: its.right - inset, top: its.top + inset, bottom: its.bottom - inset };
        if (body.parentNode !== text.closest(".node") && meet(box, solid)) found.push(`on a neuron: ${words}`);
        if (body.parentNode === text.parentNode && outside(box, its)) found.push(`out of its neuron: ${words}`);
      }
    });
  }

  // Words outside the figures: cut off by a box that cannot scroll, or written over others.
  const written = [];
  for (const element of document.querySelectorAll("#run :not(svg, svg *, select, option)")) {
    const texts = [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());
    if (!texts.length || !seen(element) || !parseFloat(getComputedStyle(element).fontSize)) continue;
    const range = document.createRange();
    const boxes = texts.flatMap((text) => (range.selectNode(text), [...range.getClientRects()]));
    const inks = boxes.map((box) => ink({ getBoundingClientRect: () => box }));
    let around = element;
    while (around.parentElement && getComputedStyle(around).overflow === "visible") around = around.parentElement;
    const edges = around.getBoundingClientRect(), { overflowX, overflowY } = getComputedStyle(around);
    const isCut = (box) =>
      (overflowX === "hidden" && (box.left < edges.left || box.right > edges.right)) ||
      (overflowY === "hidden" && (box.top < edges.top || box.bottom > edges.bottom));
    if (inks.some(isCut)) found.push(`clipped: ${element.textContent}`);
    // Indices stand over one another by design, and what sticks to the screen lies over what scrolls under it.
    if (element.closest("sub, sup, .both, #steps, #side.asking")) continue;
    for (const box of inks.filter((box) => !outside(box, edges))) {
      const [other] = written.find(([other, its]) => other !== element && meet(box, its)) ?? [];
      if (other) found.push(`overlap: ${element.textContent} | ${other.textContent}`);
      written.push([element, box]);
    }
  }
  if (document.querySelector("#board")?.scrollTop) found.push("the board does not open at its first line");

  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) found.push("the page scrolls sideways");
  if (innerWidth > 1000 && page.scrollHeight > page.clientHeight) found.push("the page scrolls");
  for (const element of document.querySelectorAll("button:not(.cells), header, #controls, #foot, #side, #setup, #board, dialog .content")) {
    if (seen(element) && element.scrollWidth > element.clientWidth + 1) found.push(`too wide: ${element.id || element.textContent}`);
  }

  const names = /Chalknet|Excel|LaTeX|NumPy|HTML|Enter|Home|Page(Up|Down)|Shift|Ctrl|xlsx|ARFF|Orange|Wi-Fi|ReLU|Adam|tanh|softmax|target|sign|chalknet|setosa|versicolor|virginica|hmkcode/gi;
  const words = [...document.querySelectorAll("#app :not(select, option, optgroup, script)")]
    .filter((element) => seen(element) && !element.closest(".credit, .math, .figure .node, .label"))
    .flatMap((element) => [...element.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE))
    .map((node) => node.data);
  const foreign = language === "ru" ? /[a-z]{4}/i : /[а-я]/i;
  found.push(...words.filter((text) => foreign.test(text.replace(names, "")) || /undefined|NaN|\{\w+\}/.test(text)).map((text) => `untranslated: ${text}`));
  return found;
}
