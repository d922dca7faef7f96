// The curve of merge levels, and the heat map.

import {
  byId,
  clamp,
  decimal,
  html,
  labelOf,
  palette,
  placeIn,
  roundValues,
  showTip,
  stroke,
  svg,
  text,
  whole,
  withUnit,
} from "./base.js";
import { cut, cutNear, cutting } from "./cut.js";
import { reveal, view } from "./canvas/view.js";

const MOST_HEAT_NAMES = 17;
const HALO = { stroke: "#F6F7F9", "stroke-width": 3, "paint-order": "stroke" };
const CURVE = { left: 46, top: 18, bottom: 108 };
const curveTop = () => 1.05 * (cutting.reached.at(-1) || 1);

export function drawCurve() {
  const { reached, elbow, samples } = cutting;
  const { left, top, bottom } = CURVE;
  const right = byId("curve").clientWidth - 8;
  const xOf = (merges) => left + (merges / Math.max(reached.length, 1)) * (right - left);
  const yOf = (level) => bottom - Math.min(level / curveTop(), 1) * (bottom - top);
  const point = (merges) => ({ cx: xOf(merges), cy: yOf(reached[merges - 1] ?? 0) });
  const step = Math.ceil(reached.length / (2 * right));
  let d = `M${left} ${bottom}`;
  for (let merges = reached.length % step; merges <= reached.length; merges += step) {
    d += `L${point(merges).cx} ${point(merges).cy}`;
  }
  const style = (anchor) => ({ "font-size": 10, fill: palette.faint, "text-anchor": anchor });
  const levels = roundValues(0, curveTop(), 4);
  const counts = roundValues(0, samples.length, 5).filter(
    (k) => Number.isInteger(k) && k >= samples.length - reached.length,
  );
  const bend = point(elbow);
  const side = bend.cx > left + 50 ? -1 : 1;
  byId("curve").replaceChildren(
    stroke(levels.map((level) => `M${left} ${yOf(level)}H${right}`).join(""), "#DDE1E6"),
    ...levels.map((level) => text(left - 5, yOf(level), decimal(level), style("end"))),
    ...counts.map((k) => text(xOf(samples.length - k), bottom + 11, whole(k), style("middle"))),
    text(0, 6, "Merge level", style("start")),
    text((left + right) / 2, bottom + 25, "Clusters left", style("middle")),
    stroke(d, palette.ink, { "stroke-width": 2, "stroke-linejoin": "round" }),
    stroke(`M${left} ${yOf(cut.level)}H${xOf(cut.merges)}V${bottom}`, palette.alert, {
      "stroke-dasharray": "4 3",
      "stroke-width": 1.5,
    }),
    svg("circle", { ...bend, r: 4, fill: "#FFFFFF", stroke: palette.ink, "stroke-width": 1.5 }),
    text(bend.cx + 7 * side, bend.cy - 9, "elbow", {
      ...style(side < 0 ? "end" : "start"),
      ...HALO,
    }),
  );
}

function dragOnCurve(event) {
  if (event.type === "pointermove" && !(event.buttons && event.pointerType === "mouse")) return;
  const pixel = curveTop() / (CURVE.bottom - CURVE.top);
  cutNear((CURVE.bottom - placeIn(byId("curve"), event).y) * pixel, pixel);
}

for (const type of ["click", "pointermove"]) byId("curve")?.addEventListener(type, dragOnCurve);

let shares; // of the key, for each cell of the heat map

export function drawHeat() {
  const { heat } = view.tree;
  if (!heat) return;
  const bins = heat.bounds.length - 1;
  shares = new Float32Array(Uint8Array.from(atob(heat.shares), (c) => c.charCodeAt(0)).buffer);
  const image = new ImageData(bins, bins);
  shares.forEach((share, cell) => {
    if (Number.isNaN(share)) return; // left blank: these have no distance
    image.data.set([...palette.heat[Math.round(255 * Math.min(share, 1))], 255], 4 * cell);
  });
  Object.assign(byId("heat"), { width: bins, height: bins });
  byId("heat").getContext("2d").putImageData(image, 0, 0);
  const named = bins <= MOST_HEAT_NAMES ? view.tree.samples : [];
  byId("heat-names").replaceChildren(...named.map((sample) => html("div", {}, labelOf(sample))));
  byId("heat-top").textContent = withUnit(heat.key);
}

// Frame the tips that are in sight.
export function frameHeat() {
  const { heat, tipsBefore, samples } = view.tree;
  if (!heat) return;
  const shareAt = (share) => {
    const node = view.rows[Math.round(share * view.rows.length)];
    return node === undefined ? 1 : tipsBefore[node] / samples.length;
  };
  const [from, to] = [shareAt(view.down.from), shareAt(view.down.from + view.down.span)];
  byId("heat-view").hidden = view.down.span === 1;
  byId("heat-view").style.inset =
    `${100 * from}% ${100 - 100 * to}% ${100 - 100 * to}% ${100 * from}%`;
}

// The row and the column under the pointer, each as its bin and its first and last samples.
function binsAt(event) {
  const { heat, samples } = view.tree;
  const { x, y } = placeIn(byId("heat"), event);
  const bins = heat.bounds.length - 1;
  return [y, x].map((place) => {
    const bin = clamp(Math.floor((bins * place) / byId("heat").clientWidth), 0, bins - 1);
    return { bin, first: samples[heat.bounds[bin]], last: samples[heat.bounds[bin + 1] - 1] };
  });
}

function describeCell(event) {
  const { heat, samples } = view.tree;
  if (!heat) return;
  const [[row, column], bins] = [binsAt(event), heat.bounds.length - 1];
  const share = shares[row.bin * bins + column.bin];
  const distance = (bins < samples.length ? "About " : "") + withUnit(decimal(heat.top * share));
  const span = ({ first, last }) => [...new Set([first, last])].map(labelOf).join(" to ");
  const lines = [Number.isNaN(share) ? "No distance" : distance, span(row), span(column)];
  showTip(lines, event.clientX, event.clientY);
}

byId("heat")?.addEventListener("pointermove", describeCell);
byId("heat")?.addEventListener("pointerleave", () => showTip([]));
byId("heat")?.addEventListener("click", (event) => {
  if (!view.tree.heat) return;
  const nodes = binsAt(event).flatMap(({ first, last }) =>
    [first, last].map((s) => view.tree.nodeOf[s]),
  );
  reveal(Math.min(...nodes), Math.max(...nodes), 12);
  describeCell(event);
});
