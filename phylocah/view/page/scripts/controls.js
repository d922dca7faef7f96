// The fields and buttons that move the cut, and the words that tell where it stands.

import { byId, counted, html, whole, withUnit } from "./base.js";
import {
  cut,
  cutAfter,
  cutAsTable,
  cutAt,
  cutting,
  groupsLeft,
  isByThreshold,
  isLone,
  lacksThreshold,
  mostThreshold,
  partsTies,
  setMinSize,
  stepCut,
  thresholdGives,
  UNASSIGNED,
} from "./cut.js";
import { clusterNumbers } from "./lists.js";
import { commandLine, lackingColumns, numberingLine } from "./table.js";

const DECIMAL = /^(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const WHOLE = /^0*[1-9]\d{0,8}$/;
const presets = new Map(); // each button, and how to tell that the cut is its own
let typing = null; // the field whose text is moving the cut

// Each returns what is wrong with a field's text, or nothing.
function thresholdFault(words) {
  if (/^\d+ *, *\d+$/.test(words)) {
    const [one, other] = words.split(/ *, */);
    return `${words} could be one number or two: write ${one}.${other}, or one threshold at a time.`;
  }
  if (!DECIMAL.test(words) || !Number.isFinite(Number(words))) {
    return "A threshold is one number, 0 or more.";
  }
  return Number(words) > mostThreshold ? cutting.whyMost : "";
}

function countFault(words) {
  const [most, k] = [cutting.samples.length, Number(words)];
  const least = most - cutting.reached.length;
  if (!WHOLE.test(words) || k < least || k > most) {
    return `The number of clusters is a whole number from ${whole(least)} to ${whole(most)}.`;
  }
  return cutting.needsThreshold && !thresholdGives(most - k)
    ? `No threshold gives ${whole(k)}, and this job needs one, as some pairs may have no distance.`
    : "";
}

const sizeFault = (words) => (WHOLE.test(words) ? "" : "A size is a whole number, 1 or more.");

const FIELDS = {
  threshold: {
    faultOf: thresholdFault,
    use: cutAt,
    step: (by) => stepCut(by > 0),
    value: () => (lacksThreshold() ? "" : cut.level),
  },
  k: { faultOf: countFault, use: (k) => cutAfter(cutting.samples.length - k), value: groupsLeft },
  "min-size": { faultOf: sizeFault, use: setMinSize, value: () => cut.minSize },
};

const whereCut = (byThreshold) =>
  byThreshold ? `at ${withUnit(cut.level)}` : `into ${counted(groupsLeft(), "group")}`;

function readField(field) {
  const [{ faultOf, use }, words] = [FIELDS[field.id], field.value.trim()];
  const fault = faultOf(words);
  field.setCustomValidity(fault);
  if (fault) {
    byId("fault").textContent = `${fault} The cut is still ${whereCut(!lacksThreshold())}.`;
    return;
  }
  typing = field;
  use(Number(words));
  typing = null;
}

function stepField(event) {
  const [field, by] = [event.target, { ArrowUp: 1, ArrowDown: -1 }[event.key]];
  if (!by) return;
  event.preventDefault();
  const { step, value } = FIELDS[field.id];
  if (step) step(by);
  else {
    field.value = (WHOLE.test(field.value) ? Number(field.value) : value()) + by;
    readField(field);
  }
}

// Put every field back to the cut as it stands.
export function showFields() {
  for (const [id, { value }] of Object.entries(FIELDS)) {
    if (byId(id) !== typing) byId(id).value = value();
    byId(id).setCustomValidity("");
  }
  byId("threshold").placeholder = partsTies() ? `tied at ${cut.level}` : "";
  byId("fault").textContent = "";
}

export function showCut() {
  const numbers = clusterNumbers();
  const alone = numbers.filter(isLone).length;
  const count = counted(numbers.length - alone, "cluster");
  const lone = alone ? [counted(alone, "lone sample")] : [];
  const others = [0, UNASSIGNED]
    .filter((label) => cut.members.has(label))
    .map((label) => `${whole(cut.members.get(label).length)} ${label ? "unassigned" : "noise"}`);
  byId("count").textContent = count;
  byId("left-out").textContent = [...lone, ...others].join(", ");
  showFields();
  for (const [button, isCurrent] of presets) button.setAttribute("aria-pressed", isCurrent());
  // A line may break between words, but not after an option's dashes.
  const words = commandLine().split(" ");
  byId("command").replaceChildren(
    ...words.flatMap((word) => [" ", html("span", {}, word)]).slice(1),
  );
  byId("numbering").textContent = numberingLine();
  byId("lacking").textContent = lackingColumns();
  const how = isByThreshold()
    ? `A threshold of ${withUnit(cut.level)} (inclusive)`
    : `Cutting the tree into ${counted(groupsLeft(), "group")}`;
  const found = count + (cut.minSize > 1 ? ` of at least ${cut.minSize} members` : "");
  const sentence = byId("methods-cut");
  sentence.textContent =
    cut.rule === "table" ? sentence.dataset.own : `${how} gave ${[found, ...lone].join(" and ")}.`;
}

function addPreset(title, use, isCurrent) {
  const button = html("button", {}, title);
  button.onclick = use;
  presets.set(button, isCurrent);
  byId("presets").append(button);
}

export function startCut() {
  cutting.own.forEach((own, place) => {
    const title = cutting.ownByThreshold
      ? own.level
      : counted(cutting.samples.length - own.merges, "group");
    addPreset(
      `Table: ${title}`,
      () => cutAsTable(own),
      () => cut.rule === "table" && cut.own === place,
    );
  });
  if (!cutting.isFixed) {
    addPreset(
      "Elbow",
      () => cutAfter(cutting.elbow),
      () => cut.rule === "k" && cut.merges === cutting.elbow,
    );
  }
  for (const field of Object.keys(FIELDS).map(byId)) {
    field.oninput = () => readField(field);
    field.onkeydown = stepField;
  }
  byId("presets").firstChild.click();
}
