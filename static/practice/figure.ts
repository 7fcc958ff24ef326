// The geometry of teach/figures/figure.py, fetched for the room that the diagram has.
import { useEffect, useRef, useState } from "preact/hooks";
import { api } from "../page/api.ts";
import type { Drawn, Figure } from "../page/generated.ts";
import type { Seat } from "./seat.ts";

const fitted = (pixels: number, most: number) => Math.min(most, Math.max(200, Math.floor(pixels / 10) * 10));

/** The figure for the element that gets `ref`, laid out again when that changes size. */
export function useFigure(seat: Seat) {
  const ref = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState("");
  const [figure, setFigure] = useState<Figure | null>(null);
  useEffect(() => {
    const observer = new ResizeObserver(([{ target }]) => {
      const { width, height } = target.getBoundingClientRect();
      setRoom(`width=${fitted(width - 8, 1400)}&height=${fitted(height - 8, 700)}`);
    });
    observer.observe(ref.current!);
    return () => observer.disconnect();
  }, []);
  useEffect(() => {
    const stale = new AbortController();
    const load = () =>
      api<Drawn>(`${seat.path}/figure?${room}`, { signal: stale.signal }).then(
        (answer) => setFigure(answer.figure),
        (error) => {
          if (stale.signal.aborted) return;
          if (error.status) seat.problem.value = error;
          else timer = setTimeout(load, 2000);
        },
      );
    let timer = room ? setTimeout(load, figure ? 120 : 0) : undefined;
    return () => {
      clearTimeout(timer);
      stale.abort();
    };
  }, [room]);
  return { ref, figure };
}
