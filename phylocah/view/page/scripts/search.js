// Find samples by their names, labels and metadata, whatever the case and accents.

import { data } from "./base.js";
import { view } from "./canvas/view.js";

const plain = (words) =>
  words.normalize("NFKD").replace(/\p{M}/gu, "").replaceAll("_", " ").toLowerCase().trim();

// How well a sample matches. A lower rank comes first.
export const [EXACT, IN_NAME, IN_METADATA] = [1, 2, 3];
let searchable;

// The samples that match, best first and then from the top of the tree, and the rank of each.
// "ward=A" asks for that whole value in that column.
export function findSamples(query) {
  const [wanted, ranks] = [plain(query), new Uint8Array(data.names.length)];
  if (!wanted) return { samples: [], ranks };
  searchable ??= {
    names: data.names.map((name, sample) => [name, data.labels[sample] ?? ""].map(plain)),
    values: data.columns.map(({ values }) => values.map(plain)),
  };
  const [title, value] = wanted.split(/ *= *(.*)/);
  data.columns.forEach((column, place) => {
    const isAsked = value && plain(column.title) === title;
    const hits = searchable.values[place].map((v) => (isAsked ? v === value : v.includes(wanted)));
    for (const [sample, own] of column.of.entries()) if (hits[own]) ranks[sample] = IN_METADATA;
  });
  searchable.names.forEach((names, sample) => {
    if (names.includes(wanted)) ranks[sample] = EXACT;
    else if (names.some((name) => name.includes(wanted))) ranks[sample] = IN_NAME;
  });
  const samples = [...ranks.keys()].filter((sample) => ranks[sample]);
  const { nodeOf } = view.tree;
  return { samples: samples.sort((a, b) => ranks[a] - ranks[b] || nodeOf[a] - nodeOf[b]), ranks };
}
