// Tie the controls to the state, and the state to what is shown.

import { announce, byId, counted, data, showTip, whole } from "./base.js";
import { closeCard, openCard, showCard, showsBranch } from "./card.js";
import { drawCurve, drawHeat, frameHeat } from "./charts.js";
import { colourBy, paint } from "./colours.js";
import { showCut, showFields, startCut } from "./controls.js";
import { cut, cutAsTable, cutting, isLone } from "./cut.js";
import { drawForPaper, offerDownloads } from "./downloads.js";
import { heightFor } from "./canvas/draw.js";
import { describeCursor, redraw, stage, zoomAxis, zoomRows } from "./canvas/gestures.js";
import { offerWholeLegend, showLegend } from "./legend.js";
import { showClusters, showLetters, showMissing } from "./lists.js";
import { loadMutations, mutationsOn } from "./mutations.js";
import { NAMED_PITCH } from "./canvas/names.js";
import { EXACT, findSamples, IN_METADATA } from "./search.js";
import {
  fit,
  isTip,
  moveCursor,
  refold,
  reveal,
  revealCluster,
  sampleOf,
  setCursor,
  showTree,
  view,
} from "./canvas/view.js";

let visited = -1; // the match that was last gone to

// A tree whose names all fit is not zoomed.
function legibleRows() {
  const tips = view.tree.samples.length;
  const fits = heightFor(tips, NAMED_PITCH) <= stage.clientHeight;
  return fits ? tips : stage.clientHeight / (2 * NAMED_PITCH);
}

// A sample that is not in the tree still has its card.
function goToSample(sample) {
  const node = view.tree.nodeOf[sample];
  if (node >= 0) {
    reveal(node, node, legibleRows());
    moveCursor(node);
  } else {
    setCursor(-1);
    openCard({ sample });
  }
}

function goToCluster(label) {
  const members = cut.members.get(label);
  if (!members) return; // the report tells of one that has since merged
  setCursor(-1);
  revealCluster(members, cut.level);
  openCard(isLone(label) ? { sample: members[0] } : { member: members[0] });
}

function search() {
  const query = byId("search").value.trim();
  const { samples, ranks } = findSamples(query);
  view.matches = samples;
  visited = -1;
  const found = view.matches.length;
  const outside = view.matches.filter((sample) => view.tree.nodeOf[sample] < 0).length;
  const aside = outside ? `, ${whole(outside)} not in the tree` : "";
  const indirect = samples.filter((sample) => ranks[sample] === IN_METADATA).length;
  const how = indirect ? `, ${whole(indirect)} by metadata` : "";
  byId("found").textContent = query && `${whole(found)} found${how}${aside}`;
  byId("next").hidden = !found;
  showMissing(query ? view.matches : data.names.keys());
  showLetters(query ? view.matches : data.names.keys());
  showTip([]);
  if (found === 1 || ranks[samples[0]] === EXACT) {
    goToSample(samples[0]);
    describeCursor(false); // the field must stay in sight
  } else if (query) {
    setCursor(-1);
    closeCard();
  } else announce("view");
}

function nextMatch(step) {
  const count = view.matches.length;
  if (!count) return;
  visited = ((visited < 0 && step < 0 ? 0 : visited) + step + count) % count;
  byId("found").textContent = `${whole(visited + 1)} of ${whole(count)}`;
  showTip([]);
  goToSample(view.matches[visited]);
  describeCursor();
}

function colour() {
  colourBy(byId("colour").value);
  showLegend();
  if (cut.members.size) announce("cut");
  else announce("view");
}

function chooseTree() {
  const isSecond = byId("complete")?.checked;
  showTree(isSecond ? 1 : 0);
  const { samples, summary } = view.tree;
  if (showsBranch()) closeCard();
  byId("title")?.replaceChildren(
    `Tree of ${counted(samples.length, data.noun)}${isSecond ? ", as clustered" : ""}`,
  );
  byId("summary").textContent = summary;
  document.title = `${document.querySelector("h1").textContent} · phylocah`;
  drawHeat();
  colour();
  search();
}

function closeAll() {
  showTip([]);
  setCursor(-1);
  closeCard();
  if (cutting) showFields();
}

document.addEventListener("view", () => {
  redraw();
  frameHeat();
  byId("unfold").hidden = !view.tree.folded.size;
});
document.addEventListener("cursor", () => {
  const node = view.cursor;
  if (node >= 0 && isTip(node)) openCard({ sample: sampleOf(node) });
  else if (mutationsOn(node).length) openCard({ branch: node });
  else if (showsBranch()) closeCard();
});
document.addEventListener("cut", () => {
  paint();
  redraw();
  drawCurve();
  showCut();
  showClusters();
  showCard();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") closeAll();
  if (event.key !== "/" || event.target.matches("input")) return;
  event.preventDefault();
  byId("search").select();
});
document.addEventListener("click", (event) => {
  const { sample, cluster } = event.target.closest("[data-sample], [data-cluster]")?.dataset ?? {};
  // A line of the report is about one of the table's own cuts.
  const own = cluster && event.target.closest("[data-cut]")?.dataset.cut;
  if (own) cutAsTable(cutting.own[own]);
  if (sample) goToSample(Number(sample));
  else if (cluster) goToCluster(Number(cluster));
  else return;
  byId("card").querySelector("button").focus({ preventScroll: true });
  byId("card").scrollIntoView({ block: "nearest" });
});

byId("search").oninput = search;
// A tap on the tree takes the focus only after it has shown its own details.
byId("search").onblur = (event) => event.relatedTarget === stage || showTip([]);
byId("search").onkeydown = (event) => {
  if (event.key === "Enter") nextMatch(event.shiftKey ? -1 : 1);
  if (event.key !== "Escape") return;
  byId("search").value = "";
  search();
};
byId("next").onclick = () => nextMatch(1);
byId("colour").onchange = colour;
byId("complete")?.addEventListener("change", chooseTree);
byId("rows-in").onclick = () => zoomRows(2);
byId("rows-out").onclick = () => zoomRows(0.5);
byId("axis-in").onclick = () => zoomAxis(2);
byId("axis-out").onclick = () => zoomAxis(0.5);
byId("fit").onclick = fit;
byId("print").onclick = () => print();
addEventListener("beforeprint", () => {
  byId("printed").replaceChildren(drawForPaper());
  byId("changes")?.setAttribute("open", "");
  if (cutting) showClusters(true);
});
addEventListener("afterprint", () => {
  byId("printed").replaceChildren();
  if (cutting) showClusters();
});
byId("unfold").onclick = () => refold(0, (folded) => folded.clear());

// The first cut comes before the first drawing, which needs its clusters.
showTree(0);
colourBy(data.colouring);
if (cutting) startCut();
chooseTree();
offerDownloads();
loadMutations().then(showCard);
new ResizeObserver(offerWholeLegend).observe(byId("main"));
new ResizeObserver(() => {
  redraw();
  if (cutting) drawCurve();
}).observe(stage);
// A browser that kept the page for Back may still have cleared its fields.
addEventListener("pageshow", (event) => event.persisted && chooseTree());
