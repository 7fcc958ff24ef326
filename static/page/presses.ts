// A double click does a thing once.

const DOUBLE_CLICK_MS = 500;

/**
 * Drops the second click of a double click, whichever button or link it lands on.
 * Clicks still add up if the first was inside an element marked `data-repeats`, as on Next or a keypad.
 */
export function ignoreSecondClicks() {
  let repeats = false;
  addEventListener("click", (event) => {
    const target = event.target as Element;
    if (event.detail === 1) repeats = Boolean(target.closest("[data-repeats]"));
    if (event.detail < 2 || repeats || !target.closest("button, a, .button")) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}

const underWay = new Set<string>();

/**
 * Does nothing while an action of this name is under way, or has only just been done. That covers what a count of
 * clicks cannot: two Enters, two taps, and another try at a slow server. After a failure it may be tried again at once.
 */
export async function once<T>(name: string, action: () => Promise<T>): Promise<T | undefined> {
  if (underWay.has(name)) return;
  underWay.add(name);
  try {
    const result = await action();
    setTimeout(() => underWay.delete(name), DOUBLE_CLICK_MS);
    return result;
  } catch (error) {
    underWay.delete(name);
    throw error;
  }
}
