// What publishing/site.py writes into each page of a site. Files are named from the site's root.

export type Download = [file: string, bytes: number];

export interface Python {
  loader: string;
  module: string;
  info: object;
  wasm: Download;
  standard: Download;
  packages: Download[];
}

export interface Manifest {
  python: Python;
  /** The app's answers, by path. */
  answers: Record<string, string>;
  /** The first lesson's frame. Its figures go by their room, as "WIDTH HEIGHT". */
  first: { lesson: string; ids: string[]; desk: string; state: object; parts: string; figures: Record<string, string> };
  words: Record<string, Record<string, string>>;
}
