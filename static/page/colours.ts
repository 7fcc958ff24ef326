// Maps' colours: one scale for sign, and one colour for each class. Bytes run from 0 (most negative) to 255.
import { signal } from "@preact/signals";
import { theme } from "./run/view.ts";

type Rgb = number[];
const CLASSES = 8;

/** The palette as the theme in force has it, and the tables of pixels made from it so far. */
function readPalette() {
  const style = getComputedStyle(document.documentElement);
  const read = (name: string) => style.getPropertyValue(`--${name}`).match(/\w\w/g)!.map((hex) => parseInt(hex, 16));
  return {
    minus: read("map-minus"),
    zero: read("map-zero"),
    plus: read("map-plus"),
    classes: Array.from({ length: CLASSES }, (_, n) => read(`class-${n}`)),
    tables: new Map<string, Uint32Array>(),
  };
}

export const palette = signal(readPalette());
const repaint = () => palette.value = readPalette();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", repaint);

const CHALKBOARD_MEDIA = { system: "screen and (prefers-color-scheme: dark)", paper: "not all", chalkboard: "screen" };
theme.subscribe((chosen) => {
  document.querySelector<HTMLStyleElement>("#chalkboard")!.media = CHALKBOARD_MEDIA[chosen];
  repaint();
});

const mix = (from: Rgb, to: Rgb, share: number) => from.map((value, n) => Math.round(value + share * (to[n] - value)));

function rgb(byte: number, byClass: boolean, strength: number): Rgb {
  const { minus, zero, plus, classes } = palette.value;
  if (byClass) return mix(zero, classes[byte % CLASSES], strength);
  return mix(zero, byte < 128 ? minus : plus, strength * Math.abs(byte / 127.5 - 1));
}

export const colour = (byte: number, byClass = false) => `rgb(${rgb(byte, byClass, 1)})`;

/** The byte for a value on a scale whose ends are ±`top`. */
export const byteOf = (value: number, top: number) => 127.5 + 127.5 * Math.max(-1, Math.min(1, value / (top || 1)));

export function paint(
  canvas: HTMLCanvasElement,
  bytes: ArrayLike<number>,
  width: number,
  byClass = false,
  strength = 1,
  opacities?: Uint8Array,
) {
  const key = `${byClass} ${strength}`, { tables } = palette.value;
  if (!tables.has(key)) {
    const channels = Array.from({ length: 256 }, (_, byte) => [...rgb(byte, byClass, strength), 255]);
    tables.set(key, new Uint32Array(new Uint8Array(channels.flat()).buffer));
  }
  const table = tables.get(key)!, image = new ImageData(width, bytes.length / width);
  const pixels = new Uint32Array(image.data.buffer);
  for (let n = 0; n < bytes.length; n++) pixels[n] = table[bytes[n] | 0];
  opacities?.forEach((opacity, n) => image.data[4 * n + 3] = opacity);
  if (canvas.width !== image.width || canvas.height !== image.height) {
    [canvas.width, canvas.height] = [width, image.height];
  }
  canvas.getContext("2d")!.putImageData(image, 0, 0);
}
