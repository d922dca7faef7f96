"use strict";

const sections = [...document.querySelectorAll("section")];
const nav = document.querySelector("nav");
const [previous, place, counter, next] = ["previous", "place", "counter", "next"].map((id) =>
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
  counter.value = sections[current].dataset.counter;
  window.scrollTo(0, 0);
  for (const cell of sections[current].querySelectorAll(".chosen")) {
    const table = cell.closest(".table");
    const hidden = cell.getBoundingClientRect().right - table.getBoundingClientRect().right;
    table.scrollLeft += Math.max(0, Math.ceil(hidden));
  }
  // The address keeps the place, for a reload or a link.
  history.replaceState(null, "", `#${sections[current].dataset.address}`);
}

function showAddressed() {
  show(sections.findIndex((section) => `#${section.dataset.address}` === location.hash));
}

// Scroll a screen down or up, unless the section has no more on that side.
function scrollScreen(direction) {
  const fold = nav.getBoundingClientRect().top;
  const more = direction > 0 ? sections[current].getBoundingClientRect().bottom - fold : scrollY;
  const before = scrollY;
  if (more > 1) {
    window.scrollBy(0, direction * 0.85 * fold);
  }
  return scrollY !== before;
}

previous.addEventListener("click", () => current > 0 && show(current - 1));
next.addEventListener("click", () => current < last && show(current + 1));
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
  const hasScrolled = event.key.startsWith("Page") && scrollScreen(wanted - current);
  // Past either end there is nothing to show, and the reader keeps her place.
  if (!hasScrolled && wanted in sections) {
    show(wanted);
  }
});
window.addEventListener("hashchange", showAddressed);

history.scrollRestoration = "manual";
nav.hidden = false;
showAddressed();
