// What colours the tree: the clusters, or columns of metadata. The two never share colours.

import { data, palette, svg } from "./base.js";
import { clusterOf, cut, cutting } from "./cut.js";
import { isTip, sampleOf, view } from "./canvas/view.js";

const MIXED = -2;

export const colours = {
  columns: [], // each has a strip, and the first colours the branches
  ofNode: null, // the symbol or the cluster that all of a node's tips have
};

export const symbolIn = (column, sample) => column.symbolOf[column.of[sample]];
export const showsClusters = () => Boolean(cutting) && (cut.asked || !colours.columns.length);

export function clusterColour(label) {
  if (!label) return palette.grey;
  return colours.columns.length
    ? palette.faint
    : (palette.own[label] ?? palette.clusters[(label - 1) % palette.clusters.length]);
}

export function paint() {
  const [{ parent }, [column]] = [view.tree, colours.columns];
  const shared = new Array(parent.length);
  for (let node = parent.length - 1; node >= 0; node--) {
    if (isTip(node)) {
      shared[node] = column ? symbolIn(column, sampleOf(node)) : clusterOf(sampleOf(node));
    }
    const above = shared[parent[node]] ?? shared[node];
    if (node) shared[parent[node]] = above === shared[node] ? above : MIXED;
  }
  colours.ofNode = shared;
}

export function colourBy(colouring) {
  colours.columns = data.colourings[colouring].map((place) => data.columns[place]);
  paint();
}

export function inkOf(node) {
  const [shared, [column]] = [colours.ofNode[node], colours.columns];
  if (column) return shared > 0 ? column.symbols[shared][0] : palette.ink;
  return shared < 0 ? palette.ink : clusterColour(shared);
}

const OUTLINES = {
  circle: (r) => `m${-r} 0a${r} ${r} 0 0 1 ${2 * r} 0a${r} ${r} 0 0 1 ${-2 * r} 0`,
  square: (r) => `m${-r} ${-r}h${2 * r}v${2 * r}h${-2 * r}`,
  triangle: (r) => `m0 ${-r}l${r} ${2 * r}h${-2 * r}`,
  diamond: (r) => `m0 ${-r}l${r} ${r}l${-r} ${r}l${-r} ${-r}`,
};

export const outline = (shape, x, y, radius) => `M${x} ${y}${OUTLINES[shape](radius)}z`;

// A symbol as a key shows it. That of no value is white, and needs an edge.
export function sign([fill, shape], x, y) {
  const stroke = fill === "#FFFFFF" ? palette.grey : "none";
  return svg("path", { d: outline(shape, x, y, 4.5), fill, stroke, class: shape });
}

export const swatch = (symbol) => svg("svg", { width: 14, height: 10 }, sign(symbol, 5, 5));
