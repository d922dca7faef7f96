// The page's data, and how elements and numbers are written. Text only ever goes in as text nodes.

export const byId = (id) => document.getElementById(id);
export const data = JSON.parse(byId("data").textContent);
export const palette = data.palette;

const NUMBERS = new Intl.NumberFormat("en", { maximumSignificantDigits: 5 });
const COUNTS = new Intl.NumberFormat("en");

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
export const whole = (count) => COUNTS.format(count);
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
const unitOf = (text) => (text === "1" ? data.unit.replace(/s\b/, "") : data.unit);
export const withUnit = (value) => `${value} ${unitOf(`${value}`)}`.trim();
export const percent = (share) => `${(100 * share).toFixed(1)}%`;

export function decimal(value) {
  const size = Math.abs(value);
  if (size && (size < 1e-6 || size >= 1e9)) return Number(value.toPrecision(3)).toExponential();
  return NUMBERS.format(value || 0);
}

export const newSamples = new Set(data.new);
export const labelOf = (sample) => data.labels[sample] || data.names[sample];

export const FONT = "Helvetica, Arial, sans-serif";
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `13px ${FONT}`;
export const widthOf = (words, size) => (ruler.measureText(words).width * size) / 13;

// Add to the list that a map has under `key`.
export function gather(map, key, item) {
  if (map.has(key)) map.get(key).push(item);
  else map.set(key, [item]);
}

function filled(element, attributes, ...children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

const XMLNS = "http://www.w3.org/2000/svg";
export const html = (tag, ...rest) => filled(document.createElement(tag), ...rest);
export const svg = (tag, ...rest) => filled(document.createElementNS(XMLNS, tag), ...rest);
export const text = (x, y, content, style) =>
  svg("text", { x, y, dy: "0.35em", fill: palette.ink, ...style }, content);
export const stroke = (d, ink, style) => svg("path", { d, stroke: ink, fill: "none", ...style });

export function roundValues(low, high, most) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = power * [1, 2, 5, 10].find((times) => (high - low) / (power * times) <= most + 1e-6);
  const first = Math.ceil(low / step - 1e-6);
  const length = Math.floor(high / step + 1e-6) - first + 1;
  return Array.from({ length }, (_, k) => (first + k) * step);
}

export function placeIn(element, event) {
  const box = element.getBoundingClientRect();
  return { x: event.clientX - box.left, y: event.clientY - box.top };
}

// Beside a point. Over the tips it goes to the left, so that their names can still be read.
export function showTip(lines, x = 0, y = 0, toLeft = false) {
  const tip = byId("tip");
  tip.replaceChildren(...lines.map((line) => html("div", {}, line)));
  if (!lines.length) return;
  tip.style.left = "0";
  const [width, height] = [tip.offsetWidth, tip.offsetHeight];
  const top = y + 16 + height < innerHeight ? y + 16 : y - 12 - height;
  tip.style.top = `${clamp(top, 4, innerHeight - height - 4)}px`;
  tip.style.left = `${clamp(toLeft ? x - 12 - width : x + 12, 4, innerWidth - width - 4)}px`;
}

export function save(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// Tell the page that the "cut", the "view" or the "cursor" has changed.
export const announce = (change) => document.dispatchEvent(new Event(change));
