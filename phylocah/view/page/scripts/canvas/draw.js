// Draw what is in sight as SVG. What is finer than a pixel is left out, so any tree is quick.

import {
  clamp,
  data,
  decimal,
  FONT,
  palette,
  roundValues,
  stroke,
  svg,
  text,
  whole,
  widthOf,
} from "../base.js";
import { inkOf, showsClusters } from "../colours.js";
import { cut, cutting, groupsLeft, lacksThreshold } from "../cut.js";
import { NAMED_PITCH, names, roomForNames, roomForRows } from "./names.js";
import { strips, stripsShown, TITLE_PITCH } from "./strips.js";
import { isTip, shareOfAxis, view } from "./view.js";

const HIGHLIGHT = "#FFE27A";
const UNLINKED = "#8A8A8A"; // what only holds together groups with no distance, or no kinship
const TOP = cutting ? 26 : 8;
const underTree = () => Math.max(42, (stripsShown().length + 1) * TITLE_PITCH);

// The height of a picture whose rows have this pitch.
export const heightFor = (rows, pitch) => Math.ceil(rows * pitch) + TOP + underTree() + 1;

// Where things go in a picture of this size. That of a file widens until its names are whole.
function sheetOf(size, isFile) {
  const { down, across, tree } = view;
  const [left, top, bottom] = [12, TOP, Math.max(size.height - underTree(), 60)];
  const pitch = (bottom - top) / (down.span * view.rows.length);
  const firstRow = down.from * view.rows.length;
  const rowAt = (y) => clamp(Math.floor(firstRow + (y - top) / pitch), 0, view.rows.length - 1);
  const [shown, named] = [stripsShown(), pitch >= NAMED_PITCH];
  const font = clamp(pitch - 1, 9, size.width < 500 ? 12 : 14);
  const titles = shown.map(({ title }) => widthOf(title, 11) + 8);
  let wanted = Math.max(showsClusters() ? 125 : 14, ...titles);
  if (named) {
    const rows = view.rows.slice(rowAt(top), rowAt(bottom) + 1);
    wanted = Math.max(isFile ? roomForRows(rows, font) : roomForNames(font), ...titles);
  }
  const nameStart = size.width - Math.min(wanted, 0.42 * size.width);
  const right = shown.reduce((edge, { width }) => edge - width, nameStart - 7);
  const pixel = (across.span * tree.span) / (right - left);
  const origin = tree.reach[0] + (across.from - 1) * tree.span;
  return {
    ...{ left, right, top, bottom, pitch, font, pixel, named, rowAt },
    width: isFile ? Math.ceil(nameStart + wanted) : size.width,
    names: nameStart,
    strips: shown,
    xOf: (x) => left + ((shareOfAxis(x) - across.from) / across.span) * (right - left),
    yOf: (row) => top + (row - firstRow) * pitch,
    valueAt: (x) => origin + (x - left) * pixel,
    forks: [], // what can be pointed at
  };
}

function add(paths, colour, d) {
  paths.set(colour, (paths.get(colour) ?? "") + d);
}

// A label that would cover another is left to the details on hover.
function nodeLabels(places) {
  const kept = [];
  for (const place of places) {
    place.start = place.x - widthOf(place.words, 10) - 2;
    const covers = ({ x, y, start }) =>
      x > place.start && start < place.x && Math.abs(y - place.y) < 9;
    if (place.start > 0 && !kept.some(covers)) kept.push(place);
  }
  const style = { "font-size": 10, "text-anchor": "end", fill: palette.faint };
  return kept.map(({ x, y, words }) => text(x, y, words, style));
}

// A support goes on the side of its branch that is clear of the fork, and a name on the other.
function labelsAt(node, x, y) {
  const { support, drawnClades: clades, folded, parent, end, x: depth } = view.tree;
  const clear = end[node] === end[parent[node]] ? 8 : -8;
  const labels = [];
  if (node in support && depth[node] > depth[parent[node]]) {
    labels.push({ x, y: y + clear, words: support[node] });
  }
  if (node in clades && !folded.has(node)) labels.push({ x, y: y - clear, words: clades[node] });
  return labels;
}

function branches(sheet) {
  const { parent, x, end, reach, folded, aligned, unlinked, withoutKinship } = view.tree;
  const { left, right, top, bottom, pitch, yOf } = sheet;
  const xAt = (value) => Math.round(2 * clamp(sheet.xOf(value), left, right)) / 2;
  const yAt = (row) => Math.round(2 * clamp(yOf(row), top, bottom)) / 2;
  const [lines, wedges, drawn, labels] = [new Map(), new Map(), new Set(), []];
  let leaders = "";
  for (let node = 0, next; node < parent.length; node = next) {
    const [above, below] = [yOf(view.first[node]), yOf(view.stop[node])];
    const closed = folded.has(node);
    const fine = below - above < 1.5;
    next = end[node];
    if (below < top || above > bottom) continue;
    const from = node ? xAt(x[parent[node]]) : xAt(x[0]) - 6;
    const [at, far, y] = [xAt(x[node]), xAt(reach[node]), yAt(view.y[node])];
    const to = fine ? far : at;
    const seen = Math.abs(yOf(view.y[node]) - y) < 1;
    const key = (Math.round(y) * 8192 + Math.round(from)) * 8192 + Math.round(to);
    const dotted = unlinked.has(parent[node]) || withoutKinship.includes(node);
    const ink = dotted && !fine ? UNLINKED : inkOf(node);
    if (seen && to !== from && !drawn.has(key)) add(lines, ink, `M${from} ${y}H${to}`);
    drawn.add(key);
    if (seen && !aligned && sheet.named && (closed || isTip(node))) {
      leaders += `M${far + 4} ${y}H${right + 2}`;
    }
    if (fine || isTip(node)) continue;
    let [start, stop] = [y, y];
    if (closed) {
      const half = Math.min(0.42 * pitch, 12);
      const d = `M${Math.min(at, far - 8)} ${y}L${far} ${y - half}V${y + half}z`;
      if (seen) add(wedges, inkOf(node), d);
    } else {
      next = node + 1;
      let last = next;
      while (end[last] < end[node]) last = end[last];
      [start, stop] = [yAt(view.y[node + 1]), yAt(view.y[last])];
      const inside = Math.abs(sheet.xOf(x[node]) - at) < 1;
      if (!inside) continue;
      if (stop > start)
        add(lines, unlinked.has(node) ? UNLINKED : inkOf(node), `M${at} ${start}V${stop}`);
    }
    sheet.forks.push({ node, from, at, to: closed ? far : at, y, start, stop });
    if (seen && sheet.named) labels.push(...labelsAt(node, at - 3, y));
  }
  const style = { "stroke-width": clamp(pitch / 9, 1, 2), "stroke-linecap": "square" };
  const dots = { "stroke-dasharray": "2 3" };
  return [
    ...nodeLabels(labels),
    stroke(leaders, "#D5D5D5", { "stroke-dasharray": "1 3" }),
    ...Array.from(lines, ([colour, d]) => stroke(d, colour, colour === UNLINKED ? dots : style)),
    ...Array.from(wedges, ([fill, d]) => svg("path", { d, fill, class: "folded" })),
  ];
}

// A mark on the row of each of these samples.
function marks(sheet, samples, colour, length, height) {
  const nodes = samples.map((sample) => view.tree.nodeOf[sample]).filter((node) => node >= 0);
  const places = new Set(nodes.map((node) => Math.round(sheet.yOf(view.y[node]))));
  const seen = [...places].filter((y) => y >= sheet.top && y <= sheet.bottom);
  const d = seen.map((y) => `M${sheet.names - 1} ${y}h${length}`).join("");
  return stroke(d, colour, { "stroke-width": height });
}

function axis({ left, right, bottom, xOf, valueAt }) {
  if (!view.tree.axis) return [text(left, bottom + 20, "Branch lengths are not to scale")];
  const low = view.tree.aligned ? valueAt(left) : Math.max(valueAt(left), 0);
  const values = roundValues(
    Math.min(low, valueAt(right - 9)),
    valueAt(right),
    Math.max(3, (right - left) / 80),
  ).filter((value) => !(view.tree.levels && cutting?.isWhole) || Number.isInteger(value));
  const style = { "font-size": 11, "text-anchor": "middle", fill: palette.faint };
  const ticks = values.map((value) => `M${xOf(value)} ${bottom + 4}v4`).join("");
  const middle = Math.max((left + right) / 2, widthOf(view.tree.axis, 11) / 2);
  return [
    stroke(`M${left} ${bottom + 4}H${right}${ticks}`, palette.faint),
    ...values.map((value) => {
      const words = decimal(Math.abs(value));
      return text(Math.max(xOf(value), widthOf(words, 11) / 2), bottom + 17, words, style);
    }),
    text(middle, bottom + 32, view.tree.axis, style),
  ];
}

function cutLine(sheet) {
  const exact = sheet.xOf(-cut.level);
  const x = clamp(exact, sheet.left, sheet.right);
  const [before, after] = [exact < x - 1 ? "‹ " : "", exact > x + 1 ? " ›" : ""];
  const where = lacksThreshold() ? `into ${whole(groupsLeft())}` : `at ${cut.level}`;
  const words = `${before}cut ${where}${after}`;
  const width = widthOf(words, 12) + 20;
  const middle = Math.max(x, width / 2);
  sheet.handle = { x, middle, width };
  return [
    stroke(`M${x} 22V${sheet.bottom + 4}`, palette.alert, {
      id: "cut-line",
      "stroke-width": 1.5,
      "stroke-dasharray": "6 4",
      opacity: before || after ? 0.25 : 1,
    }),
    svg("rect", {
      id: "cut-handle",
      x: middle - width / 2,
      y: 1,
      width,
      height: 22,
      rx: 11,
      fill: palette.alert,
    }),
    text(middle, 12, words, {
      id: "cut-words",
      fill: "#FFFFFF",
      "font-size": 12,
      "text-anchor": "middle",
    }),
  ];
}

// Fill an <svg>, and return where things are in it.
export function drawTree(picture, size, isFile) {
  const sheet = sheetOf(size, isFile);
  const { named, width, pitch } = sheet;
  picture.setAttribute("font-family", FONT);
  picture.setAttribute("viewBox", `0 0 ${width} ${size.height}`);
  picture.replaceChildren(
    named
      ? marks(sheet, view.matches, HIGHLIGHT, width - sheet.names, Math.min(pitch, 20))
      : marks(sheet, view.matches, "#E69F00", 12, 3),
    marks(sheet, named ? [] : data.new, palette.new, 9, 2),
    marks(sheet, named ? [] : Object.keys(data.notes), palette.alert, 5, 1.5),
    ...branches(sheet),
    ...strips(sheet),
    ...(named ? names(sheet) : []),
    ...axis(sheet),
    ...((isFile ? showsClusters() : cutting) ? cutLine(sheet) : []),
  );
  return sheet;
}
