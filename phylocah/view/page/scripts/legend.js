// The key to the colours and marks, on the screen and in a picture.

import { byId, data, html, newSamples, palette, svg, text, whole, widthOf } from "./base.js";
import { colours, sign, swatch, symbolIn } from "./colours.js";
import { view } from "./canvas/view.js";

const KEY_PITCH = 17;

// Each symbol that the key lists, with its words.
function entriesOf(column) {
  const counts = column.symbols.map(() => 0);
  for (const sample of view.tree.samples) counts[symbolIn(column, sample)]++;
  return column.legend
    .filter(([symbol]) => counts[symbol])
    .map(([symbol, words]) => [column.symbols[symbol], `${words} (${whole(counts[symbol])})`]);
}

const newWords = () => `${palette.newMark} new (${whole(newSamples.size)})`;

function keyOf(column) {
  const key = html("div", { class: "row" }, html("b", {}, column.title));
  if (column.ramp.length) {
    const style = `background: linear-gradient(to right, ${column.ramp})`;
    key.append(
      html("span", {}, column.ends[0], html("i", { class: "ramp", style }), column.ends[1]),
    );
  }
  key.append(
    ...entriesOf(column).map(([symbol, words]) => html("span", {}, swatch(symbol), words)),
  );
  return key;
}

export function showLegend() {
  byId("legend").replaceChildren(...colours.columns.map(keyOf));
  if (newSamples.size) byId("legend").append(html("div", { class: "new" }, newWords()));
  offerWholeLegend();
}

// A long key shows its first lines, and a button says how many entries that leaves out.
export function offerWholeLegend() {
  const [legend, button] = [byId("legend"), byId("whole-legend")];
  const { bottom } = legend.getBoundingClientRect();
  const isHidden = (entry) => entry.getBoundingClientRect().bottom > bottom + 2;
  const hidden = [...legend.querySelectorAll("span, .new")].filter(isHidden).length;
  const isWhole = legend.classList.contains("whole");
  button.hidden = !hidden && !isWhole;
  button.textContent = isWhole ? "Shorten the key" : `Show ${whole(hidden)} more in the key`;
  button.onclick = () => {
    legend.classList.toggle("whole");
    offerWholeLegend();
  };
}

function rampAt(column, x, y) {
  const id = `ramp-${data.columns.indexOf(column)}`;
  const stops = column.ramp.map((colour, place) =>
    svg("stop", { offset: place / (column.ramp.length - 1), "stop-color": colour }),
  );
  return [
    svg("linearGradient", { id, x2: 0, y2: 1 }, ...stops),
    svg("rect", { x, y, width: 10, height: 3 * KEY_PITCH, fill: `url(#${id})` }),
  ];
}

// The same key as a column of SVG from `x` on, with the right and bottom edges that it reaches.
export function drawnLegend(x) {
  const key = { parts: [], right: x, bottom: 20 };
  const write = (words, indent, style) => {
    key.bottom += KEY_PITCH;
    key.right = Math.max(key.right, x + indent + 1.1 * widthOf(words, 12) + 12);
    key.parts.push(text(x + indent, key.bottom, words, { "font-size": 12, ...style }));
  };
  for (const column of colours.columns) {
    write(column.title, 0, { "font-weight": "bold" });
    if (column.ramp.length) {
      write(column.ends[0], 15);
      key.parts.push(...rampAt(column, x, key.bottom));
      key.bottom += 2 * KEY_PITCH;
      write(column.ends[1], 15);
    }
    for (const [symbol, words] of entriesOf(column)) {
      write(words, 15);
      key.parts.push(sign(symbol, x + 5, key.bottom));
    }
    key.bottom += 8;
  }
  if (newSamples.size) write(newWords(), 0, { fill: palette.new });
  return key;
}
