// What is in sight: which tree, its folded clades, the zoom, the cursor and the search.

import { announce, clamp, data } from "../base.js";
import { cutting } from "../cut.js";

const FEWEST_ROWS = 6;
const NARROWEST = 1e-5;

// Nodes are in preorder: the clade of node v is v up to, but without, end[v].
function prepared(drawing) {
  const { parent, x, samples } = drawing;
  const end = new Int32Array(parent.length).map((_, node) => node + 1);
  const reach = Float64Array.from(x);
  for (let node = parent.length - 1; node > 0; node--) {
    end[parent[node]] = Math.max(end[parent[node]], end[node]);
    reach[parent[node]] = Math.max(reach[parent[node]], reach[node]);
  }
  const tipsBefore = new Int32Array(parent.length + 1);
  const nodeOf = new Int32Array(data.names.length).fill(-1);
  for (let node = 0; node < parent.length; node++) {
    const isTip = end[node] === node + 1;
    if (isTip) nodeOf[samples[tipsBefore[node]]] = node;
    tipsBefore[node + 1] = tipsBefore[node] + isTip;
  }
  const low = x.reduce((a, b) => Math.min(a, b), -(cutting?.reached.at(-1) ?? 0));
  const span = 1.05 * (reach[0] - low) || 1;
  const unlinked = new Set(drawing.unlinked);
  return { ...drawing, end, reach, tipsBefore, nodeOf, span, unlinked, folded: new Set() };
}

export const trees = data.drawings.map(prepared);

export const view = {
  tree: trees[0],
  rows: [], // the node of each row: a tip or a folded clade
  first: null, // for each node, its first row and the one after its last
  stop: null,
  y: null,
  down: { from: 0, span: 1 }, // the part in sight, as shares of the rows and of the axis
  across: { from: 0, span: 1 },
  matches: [], // samples
  cursor: -1,
};

export const isTip = (node) => view.tree.end[node] === node + 1;
export const sampleOf = (node) => view.tree.samples[view.tree.tipsBefore[node]];
export const sizeOf = (node) =>
  view.tree.tipsBefore[view.tree.end[node]] - view.tree.tipsBefore[node];

export function samplesOf(node) {
  const { samples, tipsBefore, end } = view.tree;
  return samples.slice(tipsBefore[node], tipsBefore[end[node]]);
}

// What every tip of a clade has, if they all have the same.
export function sharedBy(node, valueFor) {
  const { samples, tipsBefore, end } = view.tree;
  const value = valueFor(sampleOf(node));
  for (let tip = tipsBefore[node] + 1; tip < tipsBefore[end[node]]; tip++) {
    if (valueFor(samples[tip]) !== value) return undefined;
  }
  return value;
}

// How many of a clade's tips have each value, the commonest first.
export function sharesIn(node, valueFor) {
  const counts = new Map();
  for (const value of samplesOf(node).map(valueFor))
    counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

export function commonAncestor(one, other) {
  let node = Math.min(one, other);
  while (view.tree.end[node] <= Math.max(one, other)) node = view.tree.parent[node];
  return node;
}

function layOut() {
  const { parent, end, folded } = view.tree;
  const [first, stop, y] = [0, 0, 0].map(() => new Float64Array(parent.length));
  const rows = [];
  for (let node = 0; node < parent.length; ) {
    first[node] = rows.length;
    if (isTip(node) || folded.has(node)) {
      first.fill(rows.length, node, end[node]);
      rows.push(node);
      stop.fill(rows.length, node, end[node]);
      node = end[node];
    } else node++;
  }
  const lastChild = new Int32Array(parent.length);
  for (let node = parent.length - 1; node >= 0; node--) {
    if (stop[node]) y[node] = first[node] + 0.5;
    else {
      stop[node] = stop[lastChild[node]];
      y[node] = (y[node + 1] + y[lastChild[node]]) / 2;
    }
    if (node) lastChild[parent[node]] ||= node;
  }
  Object.assign(view, { rows, first, stop, y });
}

export function showTree(number) {
  Object.assign(view, { tree: trees[number], cursor: -1 });
  layOut();
  for (const axis of [view.down, view.across]) frame(axis, 1, 0, 0);
}

// Show `span` of an axis, with the share `point` of the whole at the share `at` of the window.
function frame(axis, span, point, at) {
  const least = axis === view.down ? FEWEST_ROWS / view.rows.length : NARROWEST;
  axis.span = Math.min(Math.max(span, least), 1);
  axis.from = clamp(point - at * axis.span, 0, 1 - axis.span);
}

export function zoom(axis, factor, at) {
  frame(axis, axis.span / factor, axis.from + at * axis.span, at);
}

export function pan(axis, windows) {
  frame(axis, axis.span, axis.from + windows * axis.span, 0);
}

export function fit() {
  for (const axis of [view.down, view.across]) frame(axis, 1, 0, 0);
  announce("view");
}

export const shareOfAxis = (x) => 1 + (x - view.tree.reach[0]) / view.tree.span;

// Fold or unfold, and keep `node` where it is on the screen.
export function refold(node, change) {
  const { down } = view;
  const shown = down.span * view.rows.length;
  const at = (view.y[node] / view.rows.length - down.from) / down.span;
  change(view.tree.folded);
  layOut();
  const span = down.span === 1 ? 1 : shown / view.rows.length;
  frame(down, span, view.y[node] / view.rows.length, at);
  announce("view");
}

export function toggle(node) {
  if (!isTip(node)) refold(node, (folded) => folded.delete(node) || folded.add(node));
}

// Bring the rows from node `first` to node `last` into sight, among at least `fewest` rows.
export function reveal(first, last, fewest) {
  const { folded, end } = view.tree;
  for (const node of folded) if (node < last && end[node] > first) folded.delete(node);
  layOut();
  const [top, bottom, rows] = [view.first[first], view.stop[last], view.rows.length];
  frame(view.down, Math.max(1.15 * (bottom - top), fewest) / rows, (top + bottom) / 2 / rows, 0.5);
  announce("view");
}

// Zoom both ways on these samples, and keep the cut line at `level` in sight.
export function revealCluster(samples, level) {
  const { nodeOf, x, parent, reach, span } = view.tree;
  const nodes = samples.map((sample) => nodeOf[sample]).filter((node) => node >= 0);
  if (!nodes.length) return;
  nodes.sort((a, b) => a - b);
  let top = commonAncestor(nodes[0], nodes.at(-1));
  while (top > 0 && Math.min(x[top], -level) === reach[top]) top = parent[top];
  frame(view.across, (1.5 * (reach[0] - Math.min(x[top], -level))) / span || 1, 1, 1);
  reveal(nodes[0], nodes.at(-1), 12);
}

// Draw the whole tree, whatever the zoom.
export function withoutZoom(draw) {
  const { down, across } = view;
  Object.assign(view, { down: { from: 0, span: 1 }, across: { from: 0, span: 1 } });
  const drawn = draw();
  Object.assign(view, { down, across });
  return drawn;
}

export function setCursor(node) {
  view.cursor = node;
  announce("view");
  announce("cursor");
}

// Set the cursor, and bring it into sight.
export function moveCursor(node) {
  const { down, across } = view;
  const places = [
    [down, view.y[node] / view.rows.length],
    [across, shareOfAxis(view.tree.x[node])],
  ];
  for (const [axis, point] of places) {
    frame(axis, axis.span, point, clamp((point - axis.from) / axis.span, 0.04, 0.96));
  }
  setCursor(node);
}
