// The tree on the screen: pointer, wheel and keys, and the details of the node under them.

import { announce, byId, clamp, palette, placeIn, showTip, svg } from "../base.js";
import { cutNear, cutting } from "../cut.js";
import { details } from "./details.js";
import { drawTree, heightFor } from "./draw.js";
import { NAMED_PITCH } from "./names.js";
import { fit, isTip, moveCursor, pan, setCursor, toggle, view, zoom } from "./view.js";

const MOST_ALWAYS_NAMED = 80; // tips; in a low window, such a tree is scrolled to keep its names

export const stage = byId("stage");
const ring = svg("circle", { r: 5, fill: "#FFFFFF", stroke: palette.ink, "stroke-width": 2 });
const pointers = new Map();
let sheet;
let gesture; // whether the pointer has moved, whether it took the cut line, and how far from it

const placeOf = (node) => ({ x: sheet.xOf(view.tree.x[node]), y: sheet.yOf(view.y[node]) });

function ringAt(node) {
  ring.remove();
  if (node < 0) return;
  const { x, y } = placeOf(node);
  if (y < sheet.top || y > sheet.bottom) return;
  ring.setAttribute("cx", clamp(x, sheet.left, sheet.right));
  ring.setAttribute("cy", y);
  byId("tree").append(ring);
}

export function redraw() {
  const tips = view.tree.samples.length;
  const least = tips > MOST_ALWAYS_NAMED ? 0 : heightFor(tips, NAMED_PITCH);
  stage.style.setProperty("--for-names", `${least}px`);
  sheet = drawTree(byId("tree"), { width: stage.clientWidth, height: stage.clientHeight });
  stage.classList.toggle("zoomed", view.down.span < 1);
  ringAt(view.cursor);
}

const describe = (node, x, y) => showTip(node < 0 ? [] : details(node), x, y, isTip(node));

// Show the details of the node at the cursor, beside it.
export function describeCursor(mayScroll = true) {
  if (view.cursor < 0) return;
  if (mayScroll) ring.scrollIntoView({ block: "nearest" });
  const [{ x, y }, box] = [placeOf(view.cursor), stage.getBoundingClientRect()];
  describe(view.cursor, box.left + x, box.top + clamp(y, 0, box.height));
}

function forkAt({ x, y }, reach) {
  const outside = (value, low, high) => Math.abs(value - clamp(value, low, high));
  let [nearest, least] = [-1, reach];
  for (const fork of sheet.forks) {
    const distance = Math.min(
      Math.hypot(x - fork.at, outside(y, fork.start, fork.stop)),
      Math.hypot(outside(x, fork.from, fork.to), y - fork.y) + 2,
    );
    if (distance < least) [nearest, least] = [fork.node, distance];
  }
  // Forks with no branch between them, as among identical sequences, look like one.
  const { parent, x: depth, folded } = view.tree;
  const isOpenFork = (node) => node > 0 && !folded.has(node);
  while (isOpenFork(nearest) && depth[nearest] === depth[parent[nearest]]) {
    nearest = parent[nearest];
  }
  return nearest;
}

// A tip often lies on a fork's line, so the ring of the cursor comes first.
function nodeAt({ x, y }, reach) {
  if (y < sheet.top || y > sheet.bottom) return -1;
  const row = view.rows[sheet.rowAt(y)];
  if (x > sheet.right + 6) return row;
  const cursor = view.cursor >= 0 && placeOf(view.cursor);
  if (cursor && Math.hypot(x - cursor.x, y - cursor.y) < reach) return view.cursor;
  const fork = forkAt({ x, y }, reach);
  return fork < 0 && x > sheet.xOf(view.tree.x[row]) - reach ? row : fork;
}

const reachOf = (event) => (event.pointerType === "touch" ? 16 : 7);

function onCut({ x, y }, reach) {
  const { handle } = sheet;
  if (!handle || cutting.isFixed) return false;
  return y < sheet.top
    ? Math.abs(x - handle.middle) < handle.width / 2 + reach
    : Math.abs(x - handle.x) < reach;
}

function hover(event) {
  const place = placeIn(stage, event);
  const node = nodeAt(place, reachOf(event));
  stage.classList.toggle("on-cut", onCut(place, reachOf(event)));
  stage.classList.toggle("on-fork", node >= 0 && !isTip(node));
  ringAt(node < 0 ? view.cursor : node);
  describe(node, event.clientX, event.clientY);
}

const shareDown = (y) => (y - sheet.top) / (sheet.bottom - sheet.top);
const shareAcross = (x) => (x - sheet.left) / (sheet.right - sheet.left);

function drag(event) {
  const [before, now] = [pointers.get(event.pointerId), placeIn(stage, event)];
  const other = [...pointers.values()].find((place) => place !== before);
  if (!gesture.moved && Math.hypot(now.x - before.x, now.y - before.y) < 4) return;
  gesture.moved = true;
  pointers.set(event.pointerId, now);
  showTip([]);
  if (other) {
    const apart = (place) => Math.max(20, Math.hypot(place.x - other.x, place.y - other.y));
    zoom(view.down, apart(now) / apart(before), shareDown((now.y + other.y) / 2));
  } else if (gesture.onCut) {
    cutNear(-sheet.valueAt(clamp(now.x - gesture.grip, sheet.left, sheet.right)), sheet.pixel);
    return;
  } else {
    pan(view.down, shareDown(before.y) - shareDown(now.y));
    pan(view.across, shareAcross(before.x) - shareAcross(now.x));
  }
  announce("view");
}

stage.addEventListener("pointerdown", (event) => {
  if (event.button) return;
  const place = placeIn(stage, event);
  stage.setPointerCapture(event.pointerId);
  pointers.set(event.pointerId, place);
  gesture = {
    moved: pointers.size > 1,
    onCut: pointers.size === 1 && onCut(place, reachOf(event)),
  };
  if (gesture.onCut) gesture.grip = place.x - sheet.handle.x;
});
stage.addEventListener("pointermove", (event) =>
  (pointers.has(event.pointerId) ? drag : hover)(event),
);
stage.addEventListener("pointerup", (event) => {
  if (!pointers.delete(event.pointerId) || gesture.moved) return;
  const node = nodeAt(placeIn(stage, event), reachOf(event));
  // A finger cannot hover, so its first tap only tells what is there.
  if (node >= 0 && (event.pointerType !== "touch" || node === view.cursor)) toggle(node);
  setCursor(node);
  describe(node, event.clientX, event.clientY);
});
stage.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
stage.addEventListener("pointerleave", (event) => {
  if (event.pointerType !== "touch") showTip([]);
  ringAt(view.cursor);
});
stage.addEventListener("blur", () => showTip([]));
for (const type of ["wheel", "touchmove"]) addEventListener(type, () => showTip([]));
addEventListener("pointerdown", () => showTip([]));

// While the whole tree is in sight, the wheel first scrolls a tree that is taller than the window.
function scrollsInstead({ deltaY, shiftKey, ctrlKey }) {
  if (view.down.span < 1 || shiftKey || ctrlKey) return false;
  return deltaY > 0 || byId("main").scrollTop > 0;
}

stage.addEventListener(
  "wheel",
  (event) => {
    if (scrollsInstead(event)) return;
    event.preventDefault();
    const { x, y } = placeIn(stage, event);
    const delta = event.deltaY || (event.shiftKey ? event.deltaX : 0);
    // A pinch on a touchpad comes as small turns of the wheel with Ctrl.
    const factor = Math.exp(-clamp(delta * (event.ctrlKey ? 4 : 1), -150, 150) / 300);
    if (event.shiftKey) zoom(view.across, factor, clamp(shareAcross(x), 0, 1));
    else zoom(view.down, factor, clamp(shareDown(y), 0, 1));
    announce("view");
  },
  { passive: false },
);

export function zoomRows(factor) {
  const at = view.cursor < 0 ? 0.5 : shareDown(placeOf(view.cursor).y);
  zoom(view.down, factor, clamp(at, 0, 1));
  announce("view");
}

export function zoomAxis(factor) {
  zoom(view.across, factor, view.tree.aligned ? 1 : 0.5);
  announce("view");
}

function walk(target) {
  const entry = view.rows[sheet.rowAt(sheet.top + 1)];
  moveCursor(view.cursor < 0 ? entry : target(view.cursor));
}

const rowFrom = (row) => view.rows[clamp(row, 0, view.rows.length - 1)];
const rowsInSight = () => Math.ceil(view.down.span * view.rows.length);
const KEYS = {
  ArrowUp: () => walk((node) => rowFrom(Math.ceil(view.y[node] - 0.5) - 1)),
  ArrowDown: () => walk((node) => rowFrom(Math.floor(view.y[node] - 0.5) + 1)),
  ArrowLeft: () => walk((node) => Math.max(view.tree.parent[node], 0)),
  ArrowRight: () => walk((node) => (isTip(node) || view.tree.folded.has(node) ? node : node + 1)),
  PageUp: () => walk((node) => rowFrom(view.first[node] - rowsInSight())),
  PageDown: () => walk((node) => rowFrom(view.first[node] + rowsInSight())),
  Enter: () => view.cursor >= 0 && toggle(view.cursor),
  "+": () => zoomRows(2),
  "=": () => zoomRows(2),
  "-": () => zoomRows(0.5),
  0: fit,
};

stage.addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
  describeCursor();
});
