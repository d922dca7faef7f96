// The card beside the tree: a sample with its nearest, a cluster with its members, or a branch.

import { byId, counted, data, html, labelOf, save, whole } from "./base.js";
import { clusterOf, cut, isLone } from "./cut.js";
import {
  clusterLine,
  details,
  distanceText,
  factsOf,
  mutationsLine,
  nearestTo,
} from "./canvas/details.js";
import { lettersLines, list, newAmong, numberCell, sampleRow } from "./lists.js";
import { differencesBetween, mutationsOn } from "./mutations.js";
import { findSamples } from "./search.js";
import { byDate, dateColumn, dateOf, datesLine, largeTimeline } from "./timeline.js";
import { view } from "./canvas/view.js";

// What the card is about. A cluster is known by a member, which stays as the cut moves.
let subject = null;

function heading(words) {
  const close = html("button", { "aria-label": "Close" }, "×");
  close.onclick = closeCard;
  return html("h2", {}, html("span", {}, words), close);
}

function listed(id, items, rowOf) {
  const table = html("table", { id }, html("tbody", {}));
  list(table, items, rowOf);
  return html("div", { class: "scroll" }, table);
}

function nearestRow([other, length]) {
  const label = clusterOf(other);
  return sampleRow(
    other,
    numberCell(label > 0 ? `#${label}` : ""),
    numberCell(distanceText(length)),
  );
}

function mutationsPart(node) {
  const line = mutationsLine(node, Infinity);
  const isInDoubt = mutationsOn(node).some(({ isAmbiguous }) => isAmbiguous);
  const doubt = "A ? marks a change that could as well be placed otherwise.";
  if (!line) return [];
  return [
    html("p", { id: "mutations", class: "scroll" }, line),
    html("p", { class: "faint" }, isInDoubt ? doubt : ""),
  ];
}

function differencesPart(sample, other) {
  const [one, two] = [sample, other].map((each) => view.tree.nodeOf[each]);
  if (!(two >= 0)) return [html("p", {}, "No other sample in the tree has this name.")];
  const found = differencesBetween(one, two);
  const words = `It differs from ${labelOf(other)} at ${counted(found.length, "site")}.`;
  const rowOf = ([site, own, others]) =>
    html("tr", {}, numberCell(whole(site)), html("td", {}, own), html("td", {}, others));
  const table = listed("differences", found, rowOf);
  const titles = [sample, other].map((each) => html("th", {}, labelOf(each)));
  titles.unshift(html("th", { class: "number" }, "Site"));
  table.firstChild.createTHead().append(html("tr", {}, ...titles));
  return [html("p", { id: "differing" }, words), found.length ? table : ""];
}

// It starts on the nearest sample, and any other can be typed.
function comparisonPart(sample, nearest) {
  const { nodeOf, mutations, missing } = view.tree;
  if (!mutations || nodeOf[sample] < 0) return [];
  if (!mutations.missing) {
    const lacking = mutations.changes ? "" : "the mutations of branches, or ";
    const words = `This job is too large for the page to hold ${lacking}the sites at which two samples differ.`;
    return [html("p", { class: "faint" }, words)];
  }
  if (!missing) return []; // still loading
  const result = html("div", {});
  const field = html("input", { id: "other", autocomplete: "off", placeholder: "A name" });
  field.value = subject.other ?? "";
  field.oninput = () => {
    subject.other = field.value;
    const typed = field.value.trim() && findSamples(field.value).samples;
    const other = typed ? typed.find((each) => each !== sample) : nearest;
    result.replaceChildren(...(typed || other >= 0 ? differencesPart(sample, other) : []));
  };
  field.oninput();
  return [html("label", {}, html("b", {}, "Compare with"), field), result];
}

function branchCard(node) {
  const [title, ...lines] = details(node, 0);
  const facts = html("ul", {}, ...lines.map((line) => html("li", {}, line)));
  return [heading(title), facts, ...mutationsPart(node)];
}

function sampleCard(sample) {
  const [label, nearest] = [clusterOf(sample), nearestTo(sample)];
  const parts = [heading(labelOf(sample))];
  if (isLone(label)) parts.push(html("p", {}, clusterLine(label)));
  else if (label >= 0) parts.push(html("button", { "data-cluster": label }, clusterLine(label)));
  const facts = [...factsOf(sample), ...lettersLines(sample)];
  parts.push(html("ul", {}, ...facts.map((line) => html("li", {}, line))));
  parts.push(...mutationsPart(view.tree.nodeOf[sample]));
  if (nearest.length) parts.push(html("b", {}, "Nearest"), listed("nearest", nearest, nearestRow));
  return [...parts, ...comparisonPart(sample, nearest[0]?.[0])];
}

function clusterCard(label) {
  const members = byDate(cut.members.get(label));
  const title = label > 0 ? `Cluster ${label}` : label ? "Unassigned" : "Noise";
  const fresh = newAmong(members) ? `, ${whole(newAmong(members))} new` : "";
  const parts = [heading(`${title}: ${counted(members.length, data.noun)}${fresh}`)];
  if (dateColumn()) parts.push(html("p", {}, datesLine(members)), largeTimeline(members));
  const rowOf = (sample) => sampleRow(sample, numberCell(dateColumn() ? dateOf(sample) : ""));
  const download = html("button", { id: "save-members" }, "Download the names");
  const lines = () => members.map((sample) => `${data.names[sample]}\n`).join("");
  download.onclick = () => save(`${title.toLowerCase().replace(" ", "_")}.txt`, lines());
  return [...parts, listed("members", members, rowOf), download];
}

export function showCard() {
  byId("card").hidden = !subject;
  if (!subject) return;
  const { sample, member, branch } = subject;
  if (sample >= 0) byId("card").replaceChildren(...sampleCard(sample));
  else if (member >= 0) byId("card").replaceChildren(...clusterCard(clusterOf(member)));
  else byId("card").replaceChildren(...branchCard(branch));
}

export const showsBranch = () => subject?.branch >= 0;

// `about` has a `sample`, a cluster's `member`, or the node under a `branch`.
export function openCard(about) {
  subject = about;
  showCard();
  byId("card").parentElement.scrollTop = 0;
}

export function closeCard() {
  subject = null;
  showCard();
}
