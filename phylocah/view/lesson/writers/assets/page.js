"use strict";

const sections = [...document.querySelectorAll("section")];
const [previous, place, next] = ["previous", "place", "next"].map((id) =>
  document.getElementById(id),
);
const last = sections.length - 1;
let current = 0;

function show(wanted) {
  current = Math.max(0, Math.min(last, wanted));
  for (const section of sections) {
    section.classList.toggle("away", section !== sections[current]);
  }
  place.value = current;
  place.setAttribute("aria-valuetext", sections[current].querySelector("h2").textContent);
  // A disabled button would drop the keyboard's focus.
  previous.setAttribute("aria-disabled", current === 0);
  next.setAttribute("aria-disabled", current === last);
  window.scrollTo(0, 0);
}

previous.addEventListener("click", () => show(current - 1));
next.addEventListener("click", () => show(current + 1));
place.addEventListener("input", () => show(place.valueAsNumber));
document.getElementById("print").addEventListener("click", () => window.print());

document.addEventListener("keydown", (event) => {
  // A presenter's remote control sends PageUp and PageDown.
  const wanted = {
    ArrowLeft: current - 1,
    PageUp: current - 1,
    ArrowRight: current + 1,
    PageDown: current + 1,
    Home: 0,
    End: last,
  }[event.key];
  const table = event.target.closest(".table");
  const scrollsTable = table && table.scrollWidth > table.clientWidth && /^Arrow/.test(event.key);
  if (wanted === undefined || scrollsTable || event.altKey || event.ctrlKey || event.metaKey) {
    return;
  }
  event.preventDefault();
  show(wanted);
});

document.querySelector("nav").hidden = false;
show(0);
