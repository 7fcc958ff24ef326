import { useLayoutEffect, useRef } from "preact/hooks";

/** Figures and plots are laid out in sixteenths of a rem, so that they grow with the type on a large screen. */
export const rem = (length: number) => `${length / 16}rem`;

/** A ref for an element whose size, in those units, is reported whenever it changes, and at once when `when` does. */
export function useSize<T extends HTMLElement>(report: (width: number, height: number) => void, when?: unknown) {
  const element = useRef<T>(null);
  useLayoutEffect(() => {
    const box = element.current!;
    let frame = 0;
    function measure() {
      const unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
      if (box.offsetWidth) report(box.offsetWidth / unit, box.offsetHeight / unit);
    }
    const observer = new ResizeObserver(() => frame = requestAnimationFrame(measure));
    observer.observe(box);
    measure();
    return () => (observer.disconnect(), cancelAnimationFrame(frame));
  }, [when]);
  return element;
}
