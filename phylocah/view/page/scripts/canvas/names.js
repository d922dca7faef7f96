// The name of each row, and what is written after it.

import {
  clamp,
  counted,
  data,
  labelOf,
  newSamples,
  palette,
  svg,
  text,
  whole,
  widthOf,
} from "../base.js";
import { colours, showsClusters } from "../colours.js";
import { clusterOf } from "../cut.js";
import { isTip, sampleOf, samplesOf, sharedBy, sharesIn, sizeOf, view } from "./view.js";

export const NAMED_PITCH = 9; // rows at least this high have their names
const NOTE_GAP = 5;
const groups = data.columns[data.groups];
const noteSize = (size) => Math.max(size - 2, 9);

const widestOf = (texts) =>
  [...texts]
    .sort((a, b) => b.length - a.length)
    .slice(0, 50)
    .reduce((widest, words) => Math.max(widest, widthOf(words, 1)), 0);
const widestName = widestOf(data.names.map((_, sample) => labelOf(sample)));
const widestValues = new Map(data.columns.map((column) => [column, widestOf(column.values)]));

function shortened(words, room, size) {
  if (widthOf(words, size) <= room) return words;
  let kept = [...words].slice(0, 120);
  while (kept.length > 1 && widthOf(`${kept.join("")}…`, size) > room) kept = kept.slice(0, -1);
  return `${kept.join("")}…`;
}

// The value of a row, or the shares of the commonest values in a folded clade.
export function valuesOf(node, column, most = 3) {
  const shares = sharesIn(node, (tip) => column.of[tip]);
  if (shares.length === 1) return column.values[shares[0][0]];
  const words = shares.slice(0, most).map(([value, count]) => {
    const share = clamp(Math.round((100 * count) / sizeOf(node)), 0, 99) || "<1";
    return `${column.values[value] || "no value"} ${share}%`;
  });
  return words.join(", ") + (shares.length > most ? ", …" : "");
}

// A row's name, the value that colours it, and the notes between them with their colours.
function wordsOf(node) {
  const [sample, [column]] = [sampleOf(node), colours.columns];
  const marked = isTip(node) && sample in data.notes;
  const clade = view.tree.clades[node] ?? groups?.values[sharedBy(node, (tip) => groups.of[tip])];
  const notes = [];
  let name = `${marked ? "⚠ " : ""}${labelOf(sample)}`;
  if (!isTip(node) && clade) name = `${clade} (${whole(sizeOf(node))})`;
  else if (!isTip(node)) {
    name += "…";
    notes.push([counted(sizeOf(node), "tip"), palette.faint]);
  }
  const fresh = newSamples.size && samplesOf(node).filter((tip) => newSamples.has(tip)).length;
  if (fresh) notes.push([palette.newMark + (isTip(node) ? "" : whole(fresh)), palette.new]);
  const cluster = sharedBy(node, clusterOf);
  if (cluster > 0 && showsClusters()) notes.push([`#${cluster}`, palette.faint]);
  return { name, marked, notes, value: column ? valuesOf(node, column) : "" };
}

const widthOfNotes = (notes, size) =>
  notes.reduce((sum, [words]) => sum + NOTE_GAP + widthOf(words, noteSize(size)), 2);

// The room that these rows need, if nothing is to be cut short.
export function roomForRows(nodes, size) {
  const widths = nodes.map(wordsOf).map(({ name, notes, value }) => {
    return widthOf(name, size) + widthOfNotes([...notes, [value]], size);
  });
  return Math.max(...widths) + 12;
}

// The room that most rows need. It does not change as the tree moves.
export function roomForNames(size) {
  const notes = [[`#${data.names.length}`], [newSamples.size ? palette.newMark : ""]];
  const value = Math.min((widestValues.get(colours.columns[0]) ?? 0) * noteSize(size), 110);
  const forFolds = colours.columns.length ? 190 : 88;
  return (
    widestName * size + widthOfNotes(notes, size) + value + (view.tree.folded.size ? forFolds : 8)
  );
}

function nameOfRow(sheet, node, y) {
  const [size, room] = [sheet.font, sheet.width - sheet.names];
  const { name, marked, notes, value } = wordsOf(node);
  const spare = room - widthOf(name, size) - widthOfNotes(notes, size) - NOTE_GAP;
  // The strip shows the value too, so it gives way to the name.
  if (value && (spare > 30 || spare >= widthOf(value, noteSize(size)))) {
    notes.push([shortened(value, spare, noteSize(size)), palette.faint]);
  }
  const shown = shortened(name, room - widthOfNotes(notes, size) + 1, size);
  const species = data.species[sampleOf(node)] ?? "";
  const start = marked ? 2 : 0;
  const stop = start + (name.startsWith(species, start) ? species.length : 0);
  const italics = svg("tspan", { "font-style": "italic" }, shown.slice(start, stop));
  const label = text(sheet.names, y, "", { "font-size": size, class: "name" });
  if (marked) label.setAttribute("fill", palette.alert);
  const style = { dx: NOTE_GAP, "font-size": noteSize(size) };
  label.append(
    svg("tspan", {}, shown.slice(0, start), italics, shown.slice(stop)),
    ...notes.map(([words, fill]) => svg("tspan", { fill, ...style }, words)),
  );
  return label;
}

export function names(sheet) {
  const labels = [];
  for (let row = sheet.rowAt(sheet.top); row <= sheet.rowAt(sheet.bottom); row++) {
    const y = sheet.yOf(row + 0.5);
    if (y > sheet.top && y < sheet.bottom) labels.push(nameOfRow(sheet, view.rows[row], y));
  }
  return labels;
}
