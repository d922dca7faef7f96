// Files made in the browser: the Newick, the tables and the picture.

import { byId, data, html, save, svg } from "./base.js";
import { drawTree, heightFor } from "./draw.js";
import { stage } from "./gestures.js";
import { drawnLegend } from "./legend.js";
import { clusterTable, columnOf, noteColumn, tsv } from "./table.js";
import { view } from "./view.js";

const MOST_NAMED_ROWS = 2000;

function pictureOf(height) {
  const picture = svg("svg", {});
  const sheet = drawTree(picture, { width: Math.max(stage.clientWidth, 800), height }, true);
  const key = drawnLegend(sheet.width + 12);
  const size = { width: Math.ceil(key.right), height: Math.max(height, key.bottom + 12) };
  picture.prepend(svg("rect", { ...size, fill: "#FFFFFF" }));
  picture.append(...key.parts);
  picture.setAttribute("viewBox", `0 0 ${size.width} ${size.height}`);
  picture.setAttribute("width", size.width);
  picture.setAttribute("height", size.height);
  return new XMLSerializer().serializeToString(picture);
}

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
