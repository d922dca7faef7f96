// The server makes every page. This only adds what a plain form cannot do, and has no words.
"use strict";

const one = (selector) => document.querySelector(selector);
const all = (selector) => [...document.querySelectorAll(selector)];

function watchUploads() {
  const { most, tooLarge, noFolder } = document.body.dataset;
  document.addEventListener("change", ({ target }) => {
    if (target.type !== "file") return;
    const bytes = [...target.files].reduce((sum, file) => sum + file.size, 0);
    target.setCustomValidity(bytes > most * 1e6 ? tooLarge : "");
    if (target.id === "files" && target.files.length) target.form.requestSubmit();
  });
  const zone = one("#upload");
  if (!zone) return;
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      zone.classList.toggle("over", type === "dragover");
      if (type !== "drop") return;
      if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
        one("#files").setCustomValidity(noFolder);
        zone.reportValidity();
        return;
      }
      one("#files").files = event.dataTransfer.files;
      one("#files").dispatchEvent(new Event("change", { bubbles: true }));
    });
  }
}

function showChosenJob() {
  const chosen = one("[name=job]:checked")?.value;
  for (const card of all("[data-job]")) card.hidden = card.dataset.job !== chosen;
}

async function followProgress(form) {
  try {
    for (;;) {
      const news = await (await fetch(form.dataset.news)).json();
      if (news.ended) return location.reload();
      if (news.title && one("#stage").textContent !== news.title) {
        one("#stage").textContent = news.title;
      }
      if (news.share === null) one("progress").removeAttribute("value");
      else one("progress").value = news.share;
    }
  } catch {
    if (!document.body.classList.contains("busy")) one("#stage").textContent = form.dataset.gone;
  }
}

function offerBranches(figure) {
  const form = one("#look");
  form.addEventListener("formdata", ({ formData }) => {
    if (figure.dataset.branch) formData.set("branch", figure.dataset.branch);
    delete figure.dataset.branch;
  });
  // The figure is one stop for Tab, and the arrows go from branch to branch.
  const branches = all("#figure [data-branch]");
  const moves = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
  for (const [place, branch] of branches.entries()) {
    const reroot = () => {
      figure.dataset.branch = branch.dataset.branch;
      form.requestSubmit();
    };
    branch.setAttribute("role", "button");
    branch.setAttribute("aria-label", figure.dataset.reroot);
    branch.setAttribute("tabindex", place ? "-1" : "0");
    branch.addEventListener("click", reroot);
    branch.addEventListener("keydown", (event) => {
      if (event.key === "Enter") reroot();
      if (!moves[event.key]) return;
      event.preventDefault();
      branches.at((place + moves[event.key]) % branches.length).focus();
    });
  }
}

function fitFigure(picture) {
  // As large as the window shows whole, but never smaller than on paper unless it is too wide.
  const { width, height } = picture.viewBox.baseVal;
  picture.style.width = `clamp(${width}pt, ${(68 * width) / height}vh, ${width / 7}rem)`;
}

for (const button of all("[data-copy]")) {
  const label = button.textContent;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(one(`#${button.dataset.copy}`).textContent);
    button.textContent = button.dataset.done;
    setTimeout(() => button.replaceChildren(label), 2000);
  });
}
one("#print")?.addEventListener("click", () => one("#lesson").contentWindow.print());
one(".jobs")?.addEventListener("change", showChosenJob);
document.addEventListener("submit", () => document.body.classList.add("busy"));
// Back shows a page as it was left, with its fields restored only by now.
window.addEventListener("pageshow", () => {
  document.body.classList.remove("busy");
  if (one("#files")) one("#files").value = "";
  showChosenJob();
  if (one("#waiting")) followProgress(one("#waiting"));
});
watchUploads();
if (one("#figure svg")) fitFigure(one("#figure svg"));
if (one("[data-reroot]")) offerBranches(one("#figure"));
