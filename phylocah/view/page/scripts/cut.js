// Where the cut stands, and the clusters that it leaves.

import { announce, data, gather } from "./base.js";

export const UNASSIGNED = -1;
export const cutting = data.cutting;
export const cut = {
  level: 0,
  merges: 0,
  minSize: cutting?.minSize,
  rule: "k", // what gives it: "threshold", "k", or "table" for a cut of the run's own table
  own: -1, // which of that table's cuts has the same numbers, if one has
  lastOwn: 0, // the last one that had
  asked: cutting?.own.length > 0, // a tree's page opens on clusters that nobody asked for
  labels: new Int32Array(data.names.length).fill(UNASSIGNED), // by sample; 0 is noise
  members: new Map(), // by label
};

export const clusterOf = (sample) => cut.labels[sample];

export function mergesWithin(level) {
  const above = cutting.reached.findIndex((reached) => reached > level * cutting.widening);
  return above < 0 ? cutting.reached.length : above;
}

// The number nearest to `level`, with the fewest digits, that keeps this many merges.
function shortest(level, merges) {
  const least = Math.ceil((cutting.reached[merges - 1] ?? 0) / cutting.widening);
  if (cutting.isWhole && mergesWithin(least) === merges) return least;
  for (let digits = 2; digits < 17; digits++) {
    const rounded = Number(level.toPrecision(digits));
    if (mergesWithin(rounded) === merges) return rounded;
  }
  return Number(level.toPrecision(6)); // between tied merges, which no threshold parts
}

export const mostThreshold = cutting?.mostThreshold ?? Infinity;

function levelAfter(merges) {
  const below = cutting.reached[merges - 1] ?? 0;
  const middle = (below + (cutting.reached[merges] ?? 1.1 * below)) / 2;
  return Math.min(shortest(middle, merges), mostThreshold);
}

// No threshold gives a cut that parts tied merges.
export const thresholdGives = (merges) => mergesWithin(levelAfter(merges)) === merges;
export const partsTies = () => mergesWithin(cut.level) !== cut.merges;
// Nor is one shown if distances are whole numbers, and none of those gives this number of groups.
export const lacksThreshold = () =>
  partsTies() || (cutting.isWhole && !isByThreshold() && !Number.isInteger(cut.level));
export const isByThreshold = () =>
  cut.rule === "threshold" || (cut.rule === "table" && cutting.ownByThreshold);
// Under a threshold, a sample on its own has a number but is not counted as a cluster.
export const isLone = (label) => label > 0 && isByThreshold() && cut.members.get(label).length < 2;
export const groupsLeft = () => cutting.samples.length - cut.merges;

// A threshold that someone typed stays whole; a midpoint between two merges is rounded.
function levelOfOwn({ level, merges }) {
  const isRound = !cutting.isWhole && Number(level.toPrecision(10)) === level;
  return cutting.ownByThreshold || isRound ? level : shortest(level, merges);
}

function labelsAfter(merges, minSize) {
  const { parent, ranked, samples } = cutting;
  const made = samples.length + merges;
  const isCluster = (node) => node < made && (parent[node] < 0 || parent[node] >= made);
  const sizes = new Int32Array(made).fill(1, 0, samples.length);
  for (let node = 0; node < made; node++) if (!isCluster(node)) sizes[parent[node]] += sizes[node];
  const labels = new Int32Array(made);
  let number = 0;
  for (const node of ranked) if (isCluster(node) && sizes[node] >= minSize) labels[node] = ++number;
  for (let node = made - 1; node >= 0; node--) {
    if (!isCluster(node)) labels[node] = labels[parent[node]];
  }
  return labels;
}

// An earlier table's numbers hold only under the rule that they were given for.
function ownCutFor(rule, level, merges) {
  if (cut.minSize !== cutting.minSize) return -1;
  if (rule !== "table" && (rule === "threshold") !== cutting.ownByThreshold) return -1;
  return cutting.own.findIndex((own) =>
    cutting.ownByThreshold ? own.level === level : own.merges === merges,
  );
}

// In a weekly report, a cluster with the same members as in the table keeps its number there.
// The others get numbers that no table has used.
function keepNumbers(labels) {
  let highest = cutting.highest[cut.lastOwn];
  if (highest === undefined) return labels;
  const [old, before, now] = [cutting.own[cut.lastOwn].labels, new Map(), new Map()];
  old.forEach((number, leaf) => {
    gather(before, number, leaf);
    gather(now, labels[leaf], number);
  });
  const numbers = [0];
  for (let label = 1; now.has(label); label++) {
    const had = now.get(label);
    const isSame = had.every((n) => n === had[0]) && before.get(had[0]).length === had.length;
    numbers[label] = isSame && had[0] ? had[0] : ++highest;
  }
  return labels.map((label) => numbers[label]);
}

function setCut(rule, level, merges) {
  if (cutting.isFixed && (rule === "threshold" || merges !== cutting.own[0].merges)) return;
  const own = ownCutFor(rule, level, merges);
  if (own >= 0) cut.lastOwn = own;
  const labels = cutting.own[own]?.labels ?? keepNumbers(labelsAfter(merges, cut.minSize));
  cutting.samples.forEach((sample, leaf) => {
    cut.labels[sample] = labels[leaf];
  });
  const members = new Map();
  for (const [sample, label] of cut.labels.entries()) gather(members, label, sample);
  cut.asked ||= cut.members.size > 0;
  Object.assign(cut, { rule, level, merges, own, members });
  announce("cut");
}

export const cutAt = (level) => setCut("threshold", level, mergesWithin(level));

export function cutAfter(merges) {
  if (cutting.needsThreshold) cutAt(levelAfter(merges));
  else setCut("k", levelAfter(merges), merges);
}

export function cutAsTable(own) {
  cut.minSize = cutting.minSize;
  setCut("table", levelOfOwn(own), own.merges);
}

export function setMinSize(size) {
  cut.minSize = size;
  const ownRule = cutting.ownByThreshold ? "threshold" : "k";
  setCut(cut.rule === "table" ? ownRule : cut.rule, cut.level, cut.merges);
}

// A pointer is only as exact as a pixel, so the threshold is the round number that is shown.
export function cutNear(level, pixel) {
  const step = Math.max(10 ** Math.floor(Math.log10(pixel)), cutting.isWhole ? 1 : 0);
  const round = Number((Math.round(Math.max(level, 0) / step) * step).toPrecision(12));
  cutAt(Math.min(round, mostThreshold));
}

// Go past the next merge level up or down, and all those that are tied with it.
export function stepCut(up) {
  const { reached, widening } = cutting;
  const level = reached[up ? cut.merges : cut.merges - 1];
  if (level === undefined) return;
  if (cutting.isWhole) {
    const next = Math.ceil(level / widening) - (up ? 0 : 1);
    cutAt(Math.min(Math.max(next, 0), mostThreshold));
  } else if (up) cutAt(levelAfter(mergesWithin(level)));
  else if (level === 0) cutAt(0);
  else cutAt(levelAfter(reached.findIndex((other) => other * widening >= level)));
}
