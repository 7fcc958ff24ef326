import { useLayoutEffect, useRef } from "preact/hooks";
import { paint, palette } from "./colours.ts";

interface Props {
  bytes: ArrayLike<number>;
  width: number;
  byClass?: boolean;
  strength?: number;
  /** Of each pixel, from 0 to 255. */
  opacities?: Uint8Array;
  style?: string;
}

/** Bytes on the colour scale, one pixel each, stretched by CSS. */
export function Picture({ bytes, width, byClass, strength, opacities, style }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => paint(canvas.current!, bytes, width, byClass, strength, opacities), [
    bytes,
    width,
    byClass,
    opacities,
    palette.value,
  ]);
  return <canvas ref={canvas} class="picture" style={style} aria-hidden="true" />;
}
