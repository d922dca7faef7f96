// The titled strips between the tips and their names: columns of metadata, then the clusters.

import { clamp, gather, palette, stroke, svg, text, whole } from "../base.js";
import { clusterColour, colours, outline, showsClusters, symbolIn } from "../colours.js";
import { clusterOf, cut } from "../cut.js";
import { NAMED_PITCH } from "./names.js";
import { sharesIn, sizeOf, view } from "./view.js";

const STRIP = 12;
const LANE = 9;
const BETWEEN = 3;
export const TITLE_PITCH = 12;

// The runs of rows with one label, from a row for each pixel at most. The row of a folded clade is
// divided among the labels of its tips.
function runsOf(sheet, labelFor) {
  const runs = [];
  const [last, step] = [sheet.rowAt(sheet.bottom), Math.max(1, Math.floor(1 / sheet.pitch))];
  for (let row = sheet.rowAt(sheet.top); row <= last; row += step) {
    const yAt = (share) => clamp(sheet.yOf(row + share * step), sheet.top, sheet.bottom);
    let done = 0;
    for (const [label, count] of sharesIn(view.rows[row], labelFor)) {
      if (runs.at(-1)?.label !== label) runs.push({ label, top: yAt(done) });
      done += count / sizeOf(view.rows[row]);
      runs.at(-1).bottom = yAt(done);
    }
  }
  return runs.filter((run) => run.label >= 0 && run.bottom > run.top);
}

function bar(x, { top, bottom }) {
  const gap = bottom - top > 6 ? 0.75 : 0;
  return `M${x} ${top + gap}h${STRIP}V${bottom - gap}h${-STRIP}z`;
}

const filledPaths = (paths, style) =>
  Array.from(paths, ([fill, parts]) => svg("path", { d: parts.join(""), fill, ...style }));

// With more values than colours, each shape has a lane, so that small ones can be told apart too.
function shapesOf(column) {
  return [...new Set(column.symbols.map(([, shape]) => shape))];
}

function shapeLanes(sheet, x, column, runs) {
  const radius = clamp(sheet.pitch / 2 - 0.5, 3, 4);
  return shapesOf(column).flatMap((shape, lane) => {
    const paths = new Map();
    for (const { label, top, bottom } of runs) {
      if (column.symbols[label][1] !== shape || bottom - top < sheet.pitch / 4) continue;
      const count = Math.max(1, Math.round((bottom - top) / Math.max(sheet.pitch, 2 * radius + 1)));
      for (let place = 0.5; place < count; place++) {
        const y = top + (place * (bottom - top)) / count;
        gather(paths, column.symbols[label][0], outline(shape, x + LANE * (lane + 0.5), y, radius));
      }
    }
    return filledPaths(paths, { class: shape });
  });
}

function columnStrip(sheet, x, column) {
  const runs = runsOf(sheet, (sample) => symbolIn(column, sample)).filter((run) => run.label);
  if (shapesOf(column).length > 1) return shapeLanes(sheet, x, column, runs);
  const paths = new Map();
  for (const run of runs) gather(paths, column.symbols[run.label][0], bar(x, run));
  return filledPaths(paths);
}

function clusterStrip(sheet, x) {
  const [paths, numbers] = [new Map(), []];
  let above = { label: 0, fill: "" };
  for (const run of runsOf(sheet, clusterOf)) {
    // Colours repeat, and beside metadata all clusters are grey, so a tint parts neighbours.
    let fill = run.label === above.label && run.label ? above.fill : clusterColour(run.label);
    if (run.label !== above.label && fill === above.fill) {
      fill = colours.columns.length ? "#999999" : `${fill}66`;
    }
    above = { label: run.label, fill };
    gather(paths, fill, bar(x, run));
    if (run.label && sheet.pitch < NAMED_PITCH && run.bottom - run.top >= 11) {
      const words = `Cluster ${run.label} (${whole(cut.members.get(run.label).length)})`;
      numbers.push(text(sheet.names + 14, (run.top + run.bottom) / 2, words, { "font-size": 11 }));
    }
  }
  return [...filledPaths(paths), ...numbers];
}

// Each with its title, the width that it takes, and how to draw it.
export function stripsShown() {
  const shown = colours.columns.map((column) => ({
    title: column.title,
    width: Math.max(STRIP, LANE * shapesOf(column).length) + BETWEEN,
    draw: (sheet, x) => columnStrip(sheet, x, column),
  }));
  if (showsClusters()) shown.push({ title: "cluster", width: STRIP + BETWEEN, draw: clusterStrip });
  return shown;
}

// The titles stand under the names, each at the end of a line from its strip.
export function strips(sheet) {
  let x = sheet.right + 5;
  return sheet.strips.map(({ title, width, draw }, place) => {
    const y = sheet.bottom + (sheet.strips.length - place) * TITLE_PITCH;
    const leader = `M${x + (width - BETWEEN) / 2} ${sheet.bottom + 2}V${y}H${sheet.names}`;
    const words = text(sheet.names + 3, y, title, { "font-size": 11, fill: palette.faint });
    const group = svg("g", { class: "strip" }, words, stroke(leader, palette.grey));
    group.append(...draw(sheet, x));
    x += width;
    return group;
  });
}
