// Reading a number as people type it, whichever language the page is in.

const GROUPED = /^([+-]?[1-9]\d{0,2}([ ,.'])\d{3}(?:\2\d{3})*)([.,]\d*)?$/;
const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** The text with its marks between thousands taken out, if that is what they are. */
function ungrouped(text: string, thousands: string): string {
  const [, whole, mark, fraction = ""] = GROUPED.exec(text) ?? [];
  if (!whole || fraction[0] === mark) return text;
  const groups = whole.split(mark), couldBeDecimal = ".,".includes(mark) && groups.length === 2 && !fraction;
  return couldBeDecimal && !thousands.includes(mark) ? text : groups.join("") + fraction;
}

/**
 * 0,5 and −1e-3 and 10 000 and 1,000.5 are understood. Null if it is not a number.
 * Only such as 1,234 can be read in two ways: its mark is decimal unless it is one of `thousands`.
 */
export function readNumber(text: string, thousands = ""): number | null {
  const tidy = text.trim().replace(/[−–—]\s*/g, "-").replace(/[\u00a0\u2009\u202f]/g, " ").replaceAll("’", "'");
  const plain = ungrouped(tidy, thousands).replace(",", ".");
  return PLAIN.test(plain) && Number.isFinite(Number(plain)) ? Number(plain) : null;
}
