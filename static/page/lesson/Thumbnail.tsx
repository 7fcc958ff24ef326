// A lesson's picture, which the server makes of its real weights or of a real training.
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { api } from "../api.ts";
import { colour } from "../colours.ts";
import { lessonPath } from "../lessons.ts";
import { Picture } from "../Picture.tsx";
import { connected } from "../run/shown.ts";
import type { Thumbnail as Drawing } from "../generated.ts";

const SIDE = 100;
const drawings = signal<Record<string, Drawing>>({});

function Drawn({ pixels, is_smooth, by_class, strokes, dots, neurons }: Drawing) {
  return (
    <>
      {pixels.length > 0 && (
        <Picture
          bytes={pixels}
          width={Math.sqrt(pixels.length)}
          byClass={by_class}
          strength={is_smooth ? 0.55 : 0.9}
          style={`image-rendering: ${is_smooth ? "auto" : "pixelated"}`}
        />
      )}
      <svg viewBox={`0 0 ${SIDE} ${SIDE}`}>
        {strokes.map(({ points, shade, width }, n) => (
          <polyline
            key={n}
            points={points.flat().map((share) => SIDE * share).join(" ")}
            style={{ stroke: colour(shade), strokeWidth: `${width}px` }}
          />
        ))}
        {dots.map(([x, y, shade], n) => (
          <circle key={n} cx={SIDE * x} cy={SIDE * y} r={dots.length > 8 ? 2.2 : 5} fill={colour(shade, by_class)} />
        ))}
        {neurons.map(([x, y], n) => (
          <circle key={n} class="ring" cx={SIDE * x} cy={SIDE * y} r={neurons.length > 12 ? 4 : 7} />
        ))}
      </svg>
    </>
  );
}

export function Thumbnail({ name, mayChange }: { name: string; mayChange: boolean }) {
  useEffect(() => {
    if (!connected.value || (drawings.value[name] && !mayChange)) return;
    // A card does its job without its picture. Requests left waiting would hold all of the browser's connections.
    const request = new AbortController();
    api<Drawing>(`${lessonPath(name)}/thumbnail`, { signal: request.signal })
      .then((drawing) => drawings.value = { ...drawings.value, [name]: drawing }, () => {});
    return () => request.abort();
  }, [name, connected.value]);
  const drawing = drawings.value[name];
  return <span class="card-picture" aria-hidden="true">{drawing && <Drawn {...drawing} />}</span>;
}
