// Files made in the browser: the Newick, the tables and the picture.

import { byId, counted, data, html, palette, save, svg, text, whole, widthOf } from "./base.js";
import { drawTree, heightFor } from "./canvas/draw.js";
import { stage } from "./canvas/gestures.js";
import { drawnLegend } from "./legend.js";
import { clusterTable, columnOf, noteColumn, tsv } from "./table.js";
import { sizeOf, view, withoutZoom } from "./canvas/view.js";

const MOST_NAMED_ROWS = 2000;

// What a figure must say of itself, since it leaves the page.
function captionsOf({ top, bottom, yOf }) {
  const { samples, unrooted, origin } = view.tree;
  const seen = view.rows.filter((_, row) => yOf(row + 0.5) > top && yOf(row + 0.5) < bottom);
  const shown = seen.reduce((sum, node) => sum + sizeOf(node), 0);
  const absent = data.names.length - samples.length;
  return [
    shown < samples.length && `This figure shows ${whole(shown)} of ${whole(samples.length)} tips.`,
    view.across.span < 1 && "It shows only a part of the axis.",
    absent > 0 && `The tree leaves out ${counted(absent, data.noun)} that could not be placed.`,
    unrooted && `The tree is unrooted${origin === "root" ? "" : ", and drawn from its midpoint"}.`,
  ].filter(Boolean);
}

function drawFigure(width, height) {
  const picture = svg("svg", {});
  const sheet = drawTree(picture, { width, height }, true);
  const [key, captions] = [drawnLegend(sheet.width + 12), captionsOf(sheet)];
  const style = { "font-size": 11, fill: palette.faint };
  const size = {
    width: Math.ceil(Math.max(key.right, ...captions.map((words) => widthOf(words, 11) + 24))),
    height: Math.max(height + 15 * captions.length, key.bottom + 12),
  };
  picture.prepend(svg("rect", { ...size, fill: "#FFFFFF" }));
  picture.append(
    ...key.parts,
    ...captions.map((words, k) => text(12, height + 6 + 15 * k, words, style)),
  );
  picture.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
  picture.setAttribute("width", size.width);
  picture.setAttribute("height", size.height);
  return picture;
}

const pictureOf = (height) =>
  new XMLSerializer().serializeToString(drawFigure(Math.max(stage.clientWidth, 800), height));

// The whole tree on one A4 sheet, with its names if they fit.
export const drawForPaper = () =>
  withoutZoom(() => drawFigure(600, Math.min(heightFor(view.rows.length, 16), 960)));

function missingTable() {
  return tsv(
    columnOf("sites_read", (sample) => data.sites.read[sample]),
    columnOf("missing_share", (sample) => data.sites.missing[sample]),
    noteColumn(data.notes),
  );
}

// An SVG can be scrolled, so it grows until the rows in sight have room for their names.
function saveSvg() {
  const rows = view.down.span * view.rows.length;
  const tall = rows > MOST_NAMED_ROWS ? 0 : heightFor(rows, 13);
  save("tree.svg", pictureOf(Math.max(stage.clientHeight, tall)));
}

async function savePng() {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(pictureOf(stage.clientHeight))}`;
  await image.decode();
  const canvas = html("canvas", { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => save("tree.png", blob));
}

export function offerDownloads() {
  const actions = {
    newick: () => save("tree.nwk", view.tree.newick),
    clusters: () => save("clusters.tsv", clusterTable()),
    missing: () => save("missing.tsv", missingTable()),
    svg: saveSvg,
    png: savePng,
  };
  for (const [name, action] of Object.entries(actions)) {
    byId(`save-${name}`)?.addEventListener("click", action);
  }
}
