// The first lesson, from frames made at publishing, for the seconds until Python has started.
//
// The page is told of a desk that does not exist yet. Python later makes that very desk, under the same ids, and
// carries out all that the page has sent to it meanwhile.
import { urlOf } from "../page/base.ts";
import { manifest, randomId } from "./lines.ts";

const { first } = manifest, realFetch = fetch.bind(globalThis);

export const fetchPart = (file: string) => realFetch(urlOf(`/${file}`));
const bytesOf = async (file: string) => new Uint8Array(await (await fetchPart(file)).arrayBuffer());

/** Whether a request for a desk asks for just what was recorded. */
export function isFirstLesson(body: string) {
  const { lesson, reuse: _, ...rest } = JSON.parse(body);
  return lesson === first.lesson && !Object.keys(rest).length;
}

function figureFor([width, height]: number[]) {
  const rooms = Object.keys(first.figures).map((room) => room.split(" ").map(Number));
  const fitting = (side: number, most: number) => {
    const lengths = rooms.map((room) => room[side]);
    return Math.max(Math.min(...lengths), ...lengths.filter((length) => length <= most));
  };
  return first.figures[`${fitting(0, width)} ${fitting(1, height)}`];
}

export class Recording {
  readonly ids = first.ids.map(randomId);
  readonly desk = this.withOwnIds(first.desk);
  readonly parts = bytesOf(first.parts);

  private withOwnIds(text: string) {
    return first.ids.reduce((changed, id, n) => changed.replaceAll(id, this.ids[n]), text);
  }

  /** What a socket would get for a view of this size. */
  async frame(size: number[]) {
    const pieces = await Promise.all([this.parts, bytesOf(figureFor(size))]);
    return [await new Blob(pieces).arrayBuffer(), this.withOwnIds(JSON.stringify(first.state))];
  }
}
