// When samples were taken, as a timeline for each cluster.

import { counted, data, gather, newSamples, palette, stroke, svg, text } from "./base.js";
import { colours } from "./colours.js";

const DAY = 86_400_000;
const isoDate = (day) => new Date(day * DAY).toISOString().slice(0, 10);

// The dates that colour the tree, or else the first column of them.
export const dateColumn = () => [...colours.columns, ...data.columns].find(({ days }) => days);

const dayOf = (sample) => dateColumn().days[dateColumn().of[sample]];
export const dateOf = (sample) => dateColumn().values[dateColumn().of[sample]];

// Those with no date go last.
export function byDate(samples) {
  if (!dateColumn()) return samples;
  const { days, of } = dateColumn();
  const key = (sample) => days[of[sample]] ?? Number.MAX_SAFE_INTEGER;
  return [...samples].sort((a, b) => key(a) - key(b));
}

const datedAmong = (samples) => byDate(samples).filter((sample) => dayOf(sample) !== null);

const spans = new Map(); // the first and last days of a column

function spanOfDates() {
  const column = dateColumn();
  if (!spans.has(column)) {
    const days = column.days.filter((day) => day !== null).sort((a, b) => a - b);
    spans.set(column, [days[0], days.at(-1)]);
  }
  return spans.get(column);
}

export function datesLine(samples, hasTitle = true) {
  const dated = datedAmong(samples);
  if (!dated.length) return `No ${dateColumn().title}`;
  const ends = new Set([dateOf(dated[0]), dateOf(dated.at(-1))]);
  const undated = samples.length - dated.length;
  const rest = undated ? `; none for ${counted(undated, data.noun)}` : "";
  return `${hasTitle ? `${dateColumn().title}: ` : ""}${[...ends].join(" to ")}${rest}`;
}

// Bars on a line from the first sample to the last, with the new samples on top in their colour.
function histogram(samples, [first, last], { width, floor, height, step }) {
  const bins = new Map();
  for (const sample of datedAmong(samples)) {
    const share = last > first ? (dayOf(sample) - first) / (last - first) : 0.5;
    gather(bins, step * (Math.round(share * (width / step - 1)) + 0.5), sample);
  }
  const most = Math.max(0, ...Array.from(bins.values(), (bin) => bin.length));
  let [old, fresh] = ["", ""];
  for (const [x, bin] of bins) {
    const tall = Math.max(4, (height * bin.length) / Math.max(most, 3));
    const news = bin.filter((sample) => newSamples.has(sample)).length;
    const top = news && Math.max(2, (tall * news) / bin.length);
    if (news < bin.length) old += `M${x} ${floor}v${top - tall}`;
    if (news) fresh += `M${x} ${floor - tall}v${top}`;
  }
  const [places, style] = [[...bins.keys()], { "stroke-width": step - 1 }];
  const bars = [
    stroke(places.length ? `M${places[0]} ${floor}H${places.at(-1)}` : "", palette.faint),
    stroke(old, palette.ink, { ...style, class: "old" }),
    stroke(fresh, palette.new, { ...style, class: "fresh" }),
  ];
  return { bars, most };
}

function timelineOf(samples, size, ...parts) {
  const words = datesLine(samples);
  return svg("svg", { class: "timeline", role: "img", ...size }, svg("title", {}, words), ...parts);
}

// On the scale of all the samples, so that clusters can be compared.
export function smallTimeline(samples) {
  const { bars } = histogram(samples, spanOfDates(), {
    width: 144,
    floor: 13,
    height: 13,
    step: 3,
  });
  return timelineOf(samples, { width: 144, height: 14 }, stroke("M0 13H144", "#E4E7EB"), ...bars);
}

// The dates at the two ends of the small timelines.
export function smallAxis() {
  const { days, values } = dateColumn();
  const [first, last] = spanOfDates().map((day) => values[days.indexOf(day)] ?? "");
  const style = { "font-size": 10, "font-weight": "normal", fill: palette.faint };
  const ends = [text(0, 6, first, style), text(144, 6, last, { ...style, "text-anchor": "end" })];
  return svg("svg", { id: "dates", width: 144, height: 12 }, ...ends);
}

// From the first of these samples to the last.
export function largeTimeline(samples) {
  const dated = datedAmong(samples);
  if (!dated.length) return "";
  const [first, last] = [dated[0], dated.at(-1)].map(dayOf);
  const { bars, most } = histogram(samples, [first, last], {
    width: 340,
    floor: 54,
    height: 40,
    step: 10,
  });
  const style = (anchor) => ({ "font-size": 10, fill: palette.faint, "text-anchor": anchor });
  return timelineOf(
    samples,
    { viewBox: "0 0 340 72", style: "max-width: 420px" },
    stroke("M0 54H340M5 54v4M170 54v4M335 54v4", palette.grey),
    text(0, 5, `Tallest bar: ${counted(most, data.noun)}`, style("start")),
    text(0, 65, last > first ? dateOf(dated[0]) : "", style("start")),
    text(170, 65, last > first ? isoDate((first + last) / 2) : dateOf(dated[0]), style("middle")),
    text(340, 65, last > first ? dateOf(dated.at(-1)) : "", style("end")),
    ...bars,
  );
}
