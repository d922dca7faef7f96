// The table of the cut as `phylocah cluster` writes it, and the command that writes it.

import { data, gather, newSamples, whole } from "./base.js";
import { clusterOf, cut, cutting, groupsLeft, UNASSIGNED } from "./cut.js";

const MOST_LISTED = 10; // clusters in a note

// As Python's format(value, ".6g") and the like, which rounds an exact half to an even digit.
function general(value, digits) {
  const half = new RegExp(`^(.{${digits}}[02468])50*(e.*)`);
  const rounded = Number(value.toExponential(100).replace(half, "$1$2")).toExponential(digits - 1);
  const [mantissa, power] = rounded.split("e").map(Number);
  if (power >= -4 && power < digits) return `${Number(rounded)}`;
  return `${mantissa}e${power < 0 ? "-" : "+"}${`${Math.abs(power)}`.padStart(2, "0")}`;
}

const followsPrevious = () => cut.own >= 0 && cutting.highest.length > 0;
const hasNearest = () => followsPrevious() || (cutting.isSingle && cut.rule === "threshold");

// Why a sample is unassigned, or which other clusters an incomplete one is near.
function notesAtCut() {
  const reach = cut.rule === "threshold" ? cut.level : (cutting.reached[cut.merges - 1] ?? 0);
  const [near, notes] = [new Map(), { ...data.notes }];
  for (const [sample, other, distance] of cutting.withinReach ?? []) {
    const label = clusterOf(other);
    const isOther = label > 0 && label !== clusterOf(sample);
    if (isOther && distance <= reach * cutting.widening) gather(near, sample, label);
  }
  for (const [sample, labels] of near) {
    const numbers = [...new Set(labels)].sort((a, b) => a - b);
    const more = numbers.length - MOST_LISTED;
    const some =
      numbers.slice(0, MOST_LISTED).join(", ") + (more > 0 ? ` and ${whole(more)} more` : "");
    const noun = numbers.length > 1 ? "clusters" : "cluster";
    notes[sample] = `incomplete: also within ${general(reach, 6)} of ${noun} ${some}`;
  }
  for (const sample of data.table.alone) notes[sample] = "no distance to any other";
  return notes;
}

// A column is its title, then each sample's cell. One may stand for several, with tabs.
export const columnOf = (title, cellOf) => [title, ...data.names.map((_, s) => cellOf(s) ?? "")];

const quoted = (cell) => (/[\t\r\n"]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

export const noteColumn = (notes) =>
  Object.keys(notes).length ? columnOf("note", (sample) => quoted(notes[sample] ?? "")) : [];

export function tsv(...columns) {
  const first = columnOf("name", (sample) => data.cells[sample] ?? data.names[sample]);
  const kept = [first, ...columns.filter((column) => column.length)];
  return first.map((_, row) => `${kept.map((column) => column[row]).join("\t")}\n`).join("");
}

export function clusterTable() {
  const { own, nearest, settings, metadata } = data.table;
  if (cut.rule === "table") return own;
  const numberOf = (sample) => (clusterOf(sample) === UNASSIGNED ? "" : clusterOf(sample));
  const columns = [columnOf("cluster", numberOf)];
  if (followsPrevious()) {
    columns.push(columnOf("highest_cluster", () => cutting.highest[cut.own]));
    columns.push(columnOf("new", (sample) => (newSamples.has(sample) ? "yes" : "no")));
  }
  if (hasNearest() && nearest) columns.push(nearest);
  if (cut.rule === "threshold" && settings) {
    const cell = settings + general(cut.level, 12);
    columns.push(columnOf("settings", () => cell));
  }
  return tsv(...columns, noteColumn(notesAtCut()), metadata);
}

// What the download lacks of the command's table, in a sentence.
export function lackingColumns() {
  if (cut.rule === "table") return "";
  const lacks = [];
  if (hasNearest() && !data.table.nearest) lacks.push("the columns nearest and nearest_distance");
  if (!cutting.withinReach) lacks.push("the notes on incomplete samples near a second cluster");
  if (!lacks.length) return "";
  return `In a job this large, the download lacks ${lacks.join(", and ")}. The command below gives them.`;
}

function ruleWords() {
  if (cut.rule === "threshold") return `--threshold ${cut.level}`;
  if (cut.rule === "k" || !cutting.ownByThreshold) return `-k ${groupsLeft()}`;
  const levels = cutting.own.map((own) => own.level).join(",");
  // Unless they count SNPs, the command asks whether 5,12 is one number or two.
  const isUnclear = /^\d+,\d+$/.test(levels) && !data.table.settings.startsWith("model=snp ");
  return `--threshold ${isUnclear ? levels.replace(",", ".0,") : levels}`;
}

export function commandLine() {
  const words = [data.command.start, ruleWords()];
  if (cut.minSize > 1) words.push(`--min-size ${cut.minSize}`);
  if (cut.rule === "table" && data.command.silhouette) words.push("--silhouette");
  if (followsPrevious()) words.push(data.command.previous);
  return words.join(" ");
}

export function numberingLine() {
  const same = "This command writes the table that Clusters downloads.";
  if (!cutting.highest.length) return same;
  if (followsPrevious()) return `${same} Numbers follow the previous table.`;
  return (
    "At this cut, the clusters that did not change keep their numbers, and the numbers above " +
    `${cutting.highest[cut.lastOwn]} are temporary. This command gives the same clusters, ` +
    "but numbers them by size."
  );
}
