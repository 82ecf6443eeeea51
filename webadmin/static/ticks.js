// Ticking the rows of a live list for the form with data-ticked. A box with data-ticks="SELECTOR"
// ticks those in that ancestor at the moment of the tap, so a row that comes later is not among them.

import { _ } from "./language.js";

const form = document.querySelector("form[data-ticked]");
const boxesIn = (part) => [...part.querySelectorAll(`[type=checkbox][form="${form.id}"]`)];

function recount() {
  for (const all of document.querySelectorAll("[data-ticks]")) {
    const boxes = boxesIn(all.closest(all.dataset.ticks));
    const ticked = boxes.filter((box) => box.checked).length;
    all.checked = ticked > 0 && ticked === boxes.length;
    all.indeterminate = ticked > 0 && ticked < boxes.length;
  }
  const count = boxesIn(document).filter((box) => box.checked).length;
  form.querySelector("output").textContent = _("{count} ticked", { count });
  form.hidden = count === 0;
}

if (form) {
  // A refused form comes back with its ticks. Set by hand, they outlast the next live update.
  for (const box of boxesIn(document)) box.checked = box.checked;
  document.addEventListener("change", ({ target }) => {
    if (target.dataset.ticks) {
      for (const box of boxesIn(target.closest(target.dataset.ticks))) box.checked = target.checked;
    }
    recount();
  });
  addEventListener("sabot:updated", recount);
  recount();
}
