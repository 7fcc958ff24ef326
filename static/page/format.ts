// Numbers to text and back. `show` follows teach/numbers.py, and a test holds the two equal.
import { language, localise } from "./messages.ts";
import { writeNumber } from "./wording.ts";

const NUDGE = 1 + 1e-14;
const typeset = (text: string) => localise(text.replace("e+", "e").replaceAll("-", "−"));

export const PLAIN = "−0123456789", RAISED = "⁻⁰¹²³⁴⁵⁶⁷⁸⁹";

/** 4.5e−6 becomes 4.5·10⁻⁶. */
export const raised = (text: string) =>
  text.replace(
    /(\d)e(−?\d+)$/,
    (_, digit, exponent) => `${digit}·10${[...exponent].map((sign) => RAISED[PLAIN.indexOf(sign)]).join("")}`,
  );

export function show(value: number, digits: number): string {
  if (value === 0) return "0";
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "—" : value > 0 ? "∞" : "−∞";
  const size = Math.min(Math.abs(value) * NUDGE, 1.7e308);
  const tiny = size < 0.5 * 10 ** -digits;
  let text = size >= 1e6 || (tiny && size < 1e-4)
    ? size.toExponential(tiny ? 1 : 2)
    : size.toFixed(tiny ? 1 - Math.floor(Math.log10(size)) : digits);
  if (Math.abs(Number(text) - Math.abs(value)) <= 1e-14 * Math.abs(value)) text = text.replace(/\.?0*(e|$)/, "$1");
  return raised(typeset((value < 0 ? "-" : "") + text));
}

/** For the figure, whose spots fit a number below 100: a larger one gives up decimals, and the board keeps them. */
export function showBriefly(value: number, digits: number): string {
  const power = Math.floor(Math.log10(Math.abs(value)));
  if (!Number.isFinite(power) || power < 2) return show(value, digits);
  if (power < 6) return show(value, Math.max(0, digits + 1 - power));
  return raised(typeset(value.toExponential(Math.max(0, digits - 1 - `${power}`.length))));
}

/** Every digit that the number has, for a field where it can be changed. */
export const inFull = (value: number) => typeset(String(value));

export const count = (value: number) => writeNumber(value, language.value);

export const percent = (share: number) =>
  share.toLocaleString(language.value, { style: "percent", maximumFractionDigits: 1 });

export { readNumber } from "./typed.ts";

/** A date and time, from seconds since 1970. */
export const moment = (seconds: number) =>
  new Date(1000 * seconds).toLocaleString(language.value, { dateStyle: "medium", timeStyle: "medium" });

/** A value in a table's own units, to about four digits of the column that it belongs to: 214,600 or 0.0125. */
export function inUnitsOf(column: number[], value: number): string {
  const largest = Math.max(...column.map(Math.abs)) || 1;
  if (!(Math.abs(value) < 1e12 && largest > 1e-6)) return show(value, 3);
  const digits = Math.max(0, 3 - Math.floor(Math.log10(largest)));
  return value.toLocaleString(language.value, { maximumFractionDigits: digits, signDisplay: "negative" })
    .replace("-", "−");
}
