// A layer's equations in matrix form: each symbol over its numbers in brackets, and its shape beneath.
import { useState } from "preact/hooks";
import type { Brackets, PrintedEquation, Sign } from "../generated.ts";
import { classes } from "../figure/contents.ts";
import { Quantities } from "../Lines.tsx";
import { spoken } from "../Math.tsx";
import { t } from "../messages.ts";
import { act } from "../run/session.ts";
import { cursor, parts, resultHidden } from "../run/shown.ts";

/** An entry: which piece it is in, and the value of each index there. */
interface Entry {
  piece: number;
  indices: Record<number, number | null>;
}

const isMatrix = (piece: Brackets | Sign): piece is Brackets => "cells" in piece;
const signOf = (piece: Brackets | Sign) => isMatrix(piece) ? "" : spoken(piece.number).trim();

/** A row breaks only before an operator, so brackets stay with what they hold, and a function with its bracket. */
const mayBreak = (piece: Brackets | Sign) => /^[=≈+−⊙·]$/.test(signOf(piece));

/** In its own matrix an entry lights its row and its column; in the others, all that shares its indices. */
function goesWith(entry: Entry, other: Entry, { shape }: Brackets) {
  const shared = Object.keys(other.indices).map(Number).filter((axis) => axis in entry.indices);
  const same = shared.filter((axis) => entry.indices[axis] === other.indices[axis]);
  const isCross = entry.piece === other.piece && !shape.includes(1);
  return same.length > 0 && (isCross || same.length === shared.length);
}

function Equation({ pieces, axes, focus }: PrintedEquation) {
  const [pointed, point] = useState<Entry | null>(null);
  const worked: Entry | null = focus && { piece: -1, indices: { ...focus } }, chosen = pointed ?? worked;

  function cells(matrix: Brackets, piece: number) {
    const [down, across] = matrix.axes;
    return matrix.cells.flatMap((row, r) =>
      row.map((cell, c) => {
        const [i, j] = [axes[down][r], axes[across][c]], entry = { piece, indices: { [down]: i, [across]: j } };
        const gap = i === null ? j === null ? "diagonal" : "down" : j === null && "across";
        return (
          <span
            key={`${r} ${c}`}
            class={classes("entry", gap, chosen && goesWith(chosen, entry, matrix) && (pointed ? "along" : "worked"))}
            onPointerEnter={() => point(gap ? null : entry)}
            onPointerLeave={() => point(null)}
            onFocusIn={() => point(entry)}
            onFocusOut={() => point(null)}
          >
            {cell ? <Quantities of={cell} stop={!piece} /> : <span class="blank">{gap ? "···" : "?"}</span>}
          </span>
        );
      })
    );
  }

  const drawn = pieces.map((piece, n) =>
    isMatrix(piece)
      ? (
        <div key={n} class={classes("piece", !n && pieces.length > 1 && "result")}>
          <Quantities of={piece.symbol} />
          <span class="brackets" style={`--columns:${piece.cells[0].length}`}>{cells(piece, n)}</span>
          <span class="shape">{piece.shape.join(" × ")}</span>
        </div>
      )
      : (
        <div key={n} class="piece between" data-sign={signOf(piece)}>
          <Quantities of={piece.symbol} />
          <Quantities of={piece.number} />
        </div>
      )
  );
  const starts = [...pieces.keys()].filter((n) => !n || mayBreak(pieces[n]));
  return (
    <div class="equation">
      {starts.map((start, k) => <div key={start} class="unbroken">{drawn.slice(start, starts[k + 1])}</div>)}
    </div>
  );
}

export const Equations = ({ of }: { of: PrintedEquation[] }) => (
  <div class="equations">{of.map((equation, n) => <Equation key={n} {...equation} />)}</div>
);

/** It is not offered before the first step, nor during a question. */
export function FormToggle() {
  const { notation } = parts.settings.value!.about, isOn = notation.form === "matrices";
  const toggle = () => act({ do: "describe", notation: { ...notation, form: isOn ? "numbers" : "matrices" } });
  return (
    <button
      type="button"
      id="form"
      class="small"
      disabled={(!cursor.value && !isOn) || resultHidden.value}
      title={t("form.hint")}
      aria-pressed={isOn}
      onClick={toggle}
    >
      {t("form.matrices")}
    </button>
  );
}
