// What there is to say about a sample or a node, as lines of text.

import { counted, data, decimal, labelOf, newSamples, palette, percent, withUnit } from "../base.js";
import { colours } from "../colours.js";
import { clusterOf, cut, isLone } from "../cut.js";
import { mutationsOn, writeMutation } from "../mutations.js";
import { valuesOf } from "./names.js";
import { isTip, sampleOf, samplesOf, sharedBy, sizeOf, view } from "./view.js";

export const distanceText = (value) => withUnit(decimal(value));

// The samples that are nearest to this one, each with its distance.
export function nearestTo(sample) {
  const flat = data.nearest[sample];
  return Array.from({ length: flat.length / 2 }, (_, k) => flat.slice(2 * k, 2 * k + 2));
}

export function clusterLine(label) {
  if (isLone(label)) return `Alone, with the number ${label}`;
  if (label > 0) return `Cluster ${label} (${counted(cut.members.get(label).length, data.noun)})`;
  return label === 0 ? "Noise" : "";
}

export function factsOf(sample) {
  const lines = [];
  if (labelOf(sample) !== data.names[sample]) lines.push(data.names[sample]);
  if (newSamples.has(sample)) lines.push(`${palette.newMark} New since the previous table`);
  if (sample in data.notes) lines.push(`⚠ ${data.notes[sample]}`);
  else if (data.sites) {
    lines.push(`Missing ${data.sites.noun}: ${percent(data.sites.missing[sample])}`);
  }
  for (const { title, values, of } of data.columns) {
    if (of[sample]) lines.push(`${title}: ${values[of[sample]]}`);
  }
  return lines;
}

function nearestLine(sample) {
  const [other, length] = data.nearest[sample];
  return other === undefined ? "" : `Nearest: ${labelOf(other)}, at ${distanceText(length)}`;
}

function lengthLines(node) {
  const { x, parent, levels, aligned, inversions, unlinked, axis } = view.tree;
  if (unlinked.has(node)) return ["No distance links the groups that meet here"];
  const [lines, scale, hasBranch] = [[], levels ? 2 : 1, node && !unlinked.has(parent[node])];
  if (levels && isTip(node)) {
    return hasBranch ? [`First merges at ${distanceText(-x[parent[node]])}`] : [];
  }
  if (levels) lines.push(`Merge level: ${distanceText(inversions[node] ?? -x[node])}`);
  if (!axis) return lines;
  if (!aligned) lines.push(`From the ${view.tree.origin}: ${distanceText(x[node])}`);
  else if (!isTip(node)) lines.push(`Height: ${distanceText(-x[node] / scale)}`);
  if (hasBranch) lines.push(`Branch length: ${distanceText((x[node] - x[parent[node]]) / scale)}`);
  return lines;
}

export function mutationsLine(node, most) {
  const found = mutationsOn(node);
  const some = found.slice(0, most).map(writeMutation).join(", ");
  const rest = found.length > most ? ", …" : "";
  return some && `${counted(found.length, "mutation")} on its branch: ${some}${rest}`;
}

const sharesLines = (node) =>
  colours.columns.map((column) => `${column.title}: ${valuesOf(node, column, 8) || "no value"}`);

export function details(node, mostMutations = 8) {
  const { support, supportKinds, clades } = view.tree;
  const [sample, cluster] = [sampleOf(node), clusterLine(sharedBy(node, clusterOf))];
  const lines = isTip(node)
    ? [labelOf(sample), cluster, nearestLine(sample), ...factsOf(sample)]
    : [
        clades[node],
        counted(sizeOf(node), "tip"),
        cluster,
        `${labelOf(sample)} to ${labelOf(samplesOf(node).at(-1))}`,
        ...sharesLines(node),
      ];
  lines.push(...lengthLines(node));
  for (const { title, unit, values } of node in support ? supportKinds : []) {
    if (values[node]) lines.push(`${title}: ${values[node]}${unit}`);
  }
  return [...lines, mutationsLine(node, mostMutations)].filter(Boolean);
}
