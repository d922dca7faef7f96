// The mutations of a branch, and the sites at which two tips differ.

import { commonAncestor, trees, view } from "./canvas/view.js";

// The columns of numbers that mutations.py compressed.
async function inflate(packed, count) {
  const bytes = Uint8Array.from(atob(packed), (c) => c.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  const parts = new Uint8Array(await new Response(stream).arrayBuffer());
  const size = parts.length / 4;
  const all = new Int32Array(size).map(
    (_, k) =>
      parts[k] | (parts[size + k] << 8) | (parts[2 * size + k] << 16) | (parts[3 * size + k] << 24),
  );
  const columns = Array.from({ length: count }, (_, k) =>
    all.subarray((k * size) / count, ((k + 1) * size) / count),
  );
  for (const steps of columns.slice(0, 2)) {
    for (let row = 1; row < steps.length; row++) steps[row] += steps[row - 1];
  }
  return columns;
}

export async function loadMutations() {
  for (const tree of trees) {
    const { changes, missing } = tree.mutations ?? {};
    if (missing) tree.missing = await inflate(missing, 2);
    if (changes) tree.changes = await inflate(changes, 5);
  }
}

// The first row of a rising column that has `value` or more.
function firstRowOf(column, value) {
  let [low, high] = [0, column.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (column[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function mutationsOn(node) {
  if (!view.tree.changes) return [];
  const [nodes, sites, before, after, doubts] = view.tree.changes;
  const found = [];
  for (let row = firstRowOf(nodes, node); nodes[row] === node; row++) {
    const [from, to] = [before, after].map((letters) => String.fromCharCode(letters[row]));
    found.push({ site: sites[row], from, to, isAmbiguous: doubts[row] > 0 });
  }
  return found;
}

export const writeMutation = ({ site, from, to, isAmbiguous }) =>
  `${from}${site}${to}${isAmbiguous ? "?" : ""}`;

// A tip lacks a letter after an odd number of the ends of its missing stretches.
function lacks(node, site) {
  const [[tips, ends], tip] = [view.tree.missing, view.tree.tipsBefore[node]];
  const own = ends.subarray(firstRowOf(tips, tip), firstRowOf(tips, tip + 1));
  return firstRowOf(own, site + 1) % 2 === 1;
}

// Each site at which two tips both have a letter, and not the same: [site, one's, the other's].
export function differencesBetween(one, other) {
  const [ancestor, sites] = [commonAncestor(one, other), new Map()];
  [one, other].forEach((tip, side) => {
    const path = [];
    for (let node = tip; node !== ancestor; node = view.tree.parent[node]) path.push(node);
    for (const { site, from, to } of path.reverse().flatMap(mutationsOn)) {
      if (!sites.has(site)) sites.set(site, [site, from, from]);
      sites.get(site)[1 + side] = to;
    }
  });
  return [...sites.values()]
    .filter(([site, a, b]) => a !== b && !lacks(one, site) && !lacks(other, site))
    .sort((a, b) => a[0] - b[0]);
}
