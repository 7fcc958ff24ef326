// Numbers pasted from a spreadsheet, a book, MATLAB or NumPy, read in whichever way gives the shape that is wanted.
import { refusal } from "../api.ts";
import { readNumber } from "../format.ts";

/** A comma may be a decimal mark or part two cells, and a semicolon may part cells or rows. */
function readings(text: string): string[][][] {
  const bare = text.replace(/(\d)[\u00a0\u202f](?=\d{3}\b)/g, "$1") // a spreadsheet's mark between thousands
    .replace(/,?\s*dtype=\w+/, "").replace(/[a-z.]*(array|tensor)/gi, "").replace(/([−–])\s+/g, "$1")
    .replace(/\]\s*,?\s*\[/g, "\n").replace(/[[\]()]/g, " ");
  return [/[\r\n]+/, /[\r\n;]+/].flatMap((rows) =>
    [/,?[\s;]+|,$/, /[\s;,]+/].map((cells) =>
      bare.split(rows).map((row) => row.split(cells).filter(Boolean)).filter((row) => row.length)
    )
  );
}

/** `fits` says which shapes will do. If none does, the likeliest reading is returned, so that its shape can be named. */
export function readMatrix(text: string, fits: (rows: number[][]) => boolean): number[][] {
  const all = readings(text), numeric = all.filter((rows) => rows.flat().every((cell) => readNumber(cell) !== null));
  if (!numeric.length) {
    throw refusal("not_a_number", { text: all[1].flat().find((cell) => readNumber(cell) === null)! });
  }
  const matrices = numeric.map((rows) => rows.map((row) => row.map((cell) => readNumber(cell)!)));
  return matrices.find(fits) ?? matrices[0];
}
