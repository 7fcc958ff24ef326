// What the network answers along its one input, among the data.
import { tryInput } from "../explore/probes.ts";
import { TriedDot } from "../explore/pins.tsx";
import { t } from "../messages.ts";
import { parts } from "../run/shown.ts";
import type { Point } from "../generated.ts";
import { AxisNames } from "./AxisNames.tsx";
import { Dot, Legend, Line, Plot } from "./Plot.tsx";
import { addPoint, isDrawing, pointsOf, showsAnswers, tidy, workedPoint } from "./points.ts";

export function Fit() {
  const plane = parts.scene.value!.data.plane!, [[x0, x1]] = plane.bounds, worked = workedPoint();
  const answers = (showsAnswers() && parts.output_map.value || []) as number[];
  const line = answers.map((y, n): Point => [x0 + (x1 - x0) * (n + 0.5) / answers.length, y]);
  const [train, test] = [plane.train, plane.test].map(pointsOf);
  const heights = [...train, ...test].map((point) => point[1]);
  const [low, high] = [Math.min(...heights), Math.max(...heights)];
  const margin = (high - low || 1) / 4, y: Point = [low - margin, high + margin];
  const hasMoreOutputs = parts.scene.value!.outputs > 1;
  const legend: [string, string][] = [["dot train", t("curve.train")]];
  if (test.length) legend.push(["dot test", t("curve.test")]);
  if (line.length) legend.push(["answer", t(hasMoreOutputs ? "plots.first_output" : "plots.answer")]);
  return (
    <>
      <div class="with-axis-names">
        <Plot
          label={t("plots.fit")}
          series={[]}
          x={[x0, x1]}
          y={y}
          xName={["i", "x"]}
          onPick={isDrawing()
            ? (at) => addPoint([tidy(at[0], [x0, x1])], [tidy(at[1], y)])
            : showsAnswers()
            ? ([x]) => tryInput({ inputs: [tidy(x, [x0, x1])] })
            : undefined}
          marks={(project, { scale }) => (
            <>
              <Line look="answer" points={line.map(project)} />
              {test.map((at, n) => <Dot key={`test ${n}`} at={project(at)} look="test" r={2.5 * scale} />)}
              {train.map((at, n) => <Dot key={n} at={project(at)} look="train" r={3.2 * scale} />)}
              {showsAnswers() && <TriedDot project={project} middle={(x0 + x1) / 2} />}
              {worked && <Dot at={project(worked)} r={5} />}
            </>
          )}
        />
        <AxisNames />
      </div>
      <Legend of={legend} />
    </>
  );
}
