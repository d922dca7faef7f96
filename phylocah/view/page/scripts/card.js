// The card beside the tree: one sample with its nearest, or one cluster with its members.

import { byId, counted, data, html, labelOf, save, whole } from "./base.js";
import { clusterOf, cut } from "./cut.js";
import { clusterLine, distanceText, factsOf, nearestTo } from "./details.js";
import { lettersLines, list, newAmong, numberCell, sampleRow } from "./lists.js";
import { byDate, dateColumn, dateOf, datesLine, largeTimeline } from "./timeline.js";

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

function sampleCard(sample) {
  const [label, nearest] = [clusterOf(sample), nearestTo(sample)];
  const parts = [heading(labelOf(sample))];
  if (label >= 0) parts.push(html("button", { "data-cluster": label }, clusterLine(label)));
  const facts = [...factsOf(sample), ...lettersLines(sample)];
  parts.push(html("ul", {}, ...facts.map((line) => html("li", {}, line))));
  if (nearest.length) parts.push(html("b", {}, "Nearest"), listed("nearest", nearest, nearestRow));
  return parts;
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
  const { sample, isCluster } = subject;
  byId("card").replaceChildren(
    ...(isCluster ? clusterCard(clusterOf(sample)) : sampleCard(sample)),
  );
}

export function openCard(sample, isCluster = false) {
  subject = { sample, isCluster };
  showCard();
  byId("card").parentElement.scrollTop = 0;
}

export function closeCard() {
  subject = null;
  showCard();
}
