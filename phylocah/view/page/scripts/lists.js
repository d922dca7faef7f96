// Tables of clusters and of samples. A click on a row asks for its card.

import { byId, data, html, labelOf, newSamples, palette, percent, whole } from "./base.js";
import { clusterColour, swatch } from "./colours.js";
import { cut, isLone, UNASSIGNED } from "./cut.js";
import { dateColumn, datesLine, smallAxis, smallTimeline } from "./timeline.js";

const ROWS_AT_A_TIME = 50;
const MOST_PRINTED = 500;

// Fill a table with the first of `items`, and a last row that adds more.
export function list(table, items, rowOf, shown = ROWS_AT_A_TIME) {
  const rows = items.slice(0, shown).map(rowOf);
  if (shown < items.length) {
    const more = html("button", { class: "faint" }, `${whole(items.length - shown)} more…`);
    rows.push(html("tr", {}, html("td", { colspan: 4 }, more)));
    rows.at(-1).onclick = () => {
      list(table, items, rowOf, 4 * shown);
      table.tBodies[0].rows[shown].querySelector("button")?.focus();
    };
  }
  table.tBodies[0].replaceChildren(...rows);
}

export const numberCell = (words) => html("td", { class: "number" }, words);
export const newAmong = (samples) => samples.filter((sample) => newSamples.has(sample)).length;
export const clusterNumbers = () =>
  [...cut.members.keys()].filter((label) => label > 0).sort((a, b) => a - b);

export function sampleRow(sample, ...cells) {
  const name = `${sample in data.notes ? "⚠ " : ""}${labelOf(sample)}`;
  const mark = newSamples.has(sample) ? html("span", { class: "new" }, `${palette.newMark} `) : "";
  const first = html("td", { class: "wide", title: name }, html("button", {}, mark, name));
  return html("tr", { "data-sample": sample }, first, ...cells);
}

const printedDates = (members) => html("span", { class: "dates" }, datesLine(members, false));

function membersCell(members) {
  if (dateColumn()) return html("td", {}, smallTimeline(members), printedDates(members));
  const some = members.slice(0, 12).map(labelOf).join(", ") + (members.length > 12 ? ", …" : "");
  return html("td", { class: "wide", title: some }, some);
}

function clusterRow(label) {
  const members = cut.members.get(label);
  const title = label > 0 ? label : label ? "unassigned" : "noise";
  const mark = label < 0 ? "⚠ " : swatch([clusterColour(label), "square"]);
  const row = html(
    "tr",
    { "data-cluster": label, class: isLone(label) ? "lone" : "" },
    html("td", {}, html("button", {}, mark, title)),
  );
  row.append(numberCell(isLone(label) ? "alone" : whole(members.length)));
  if (newSamples.size) row.append(html("td", { class: "number new" }, newAmong(members) || ""));
  row.append(membersCell(members));
  return row;
}

export function showClusters(isWhole = false) {
  const table = byId("clusters");
  const titles = html("tr", {}, html("th", {}, "Cluster"), html("th", { class: "number" }, "Size"));
  if (newSamples.size) titles.append(html("th", { class: "number" }, "New"));
  const last = dateColumn() ? [html("div", {}, dateColumn().title), smallAxis()] : ["Members"];
  titles.append(html("th", { class: "wide" }, ...last));
  table.tHead.replaceChildren(titles);
  const labels = clusterNumbers().sort((a, b) => isLone(a) - isLone(b));
  if (isWhole)
    list(
      table,
      labels.filter((label) => !isLone(label)),
      clusterRow,
      MOST_PRINTED,
    );
  else list(table, labels, clusterRow);
  const others = [0, UNASSIGNED].filter((label) => cut.members.has(label));
  table.tFoot.replaceChildren(...others.map(clusterRow));
}

function missingRow(sample) {
  const { read, missing } = data.sites;
  if (read[sample] !== null) {
    return sampleRow(sample, numberCell(whole(read[sample])), numberCell(percent(missing[sample])));
  }
  const why = data.notes[sample].replace("unassigned: ", "");
  return sampleRow(sample, html("td", { class: "number", colspan: 2 }, why));
}

export function showMissing(samples) {
  if (!data.sites) return;
  const read = (sample) => data.sites.read[sample] ?? -1;
  const poorestFirst = [...samples].sort((a, b) => read(a) - read(b));
  list(byId("missing"), poorestFirst, missingRow);
}

function lettersRow(sample) {
  const { compared, no_place, densest_run, suspect_run } = data.letters;
  const run = `${suspect_run[sample] ? "⚠ " : ""}${densest_run[sample]}`;
  const cells = [whole(compared[sample]), whole(no_place[sample]), run];
  return sampleRow(sample, ...cells.map(numberCell));
}

export function showLetters(samples) {
  if (!data.letters) return;
  const { given, no_place, suspect_run } = data.letters;
  const doubtfulFirst = [...samples]
    .filter((sample) => given[sample] !== null)
    .sort((a, b) => suspect_run[b] - suspect_run[a] || no_place[b] - no_place[a]);
  list(byId("letters"), doubtfulFirst, lettersRow);
}

export function lettersLines(sample) {
  if (!data.letters || data.letters.given[sample] === null) return [];
  const count = (title) => whole(data.letters[title][sample]);
  const lines = [
    `Letters: ${count("given")} given, ${count("compared")} compared, ${count("missing")} ` +
      `missing, ${count("masked")} masked, ${count("no_place")} with no place`,
  ];
  if (data.letters.densest_run[sample] > 1) {
    lines.push(
      `Densest run: ${count("densest_run")} of its ${count("private_differences")} private ` +
        `differences, in columns ${count("run_start")} to ${count("run_end")}`,
    );
  }
  return lines;
}
