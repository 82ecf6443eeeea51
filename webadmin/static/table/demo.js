// The demo's panel: the visitor's hands on the emulated shoe.

import { explain } from "./dialogs.js";
import { post, replyOf } from "./requests.js";

const panel = document.getElementById("demo");
const problem = panel.querySelector("[role=alert]");

async function work(deed, fields = {}) {
  try {
    const { armed } = await replyOf(await post(`/demo/shoe/${deed}`, new URLSearchParams(fields)));
    for (const button of panel.querySelectorAll("[data-shoe=fault]")) button.ariaPressed = armed.includes(button.value);
    problem.hidden = true;
  } catch (error) {
    Object.assign(problem, { hidden: false, textContent: explain(error) });
  }
}

panel.addEventListener("click", ({ target }) => {
  const suits = [...panel.querySelectorAll("[data-suit]")];
  if (suits.includes(target)) for (const each of suits) each.ariaPressed = each === target;
  const { suit } = suits.find((each) => each.ariaPressed === "true").dataset;
  const button = target.closest("[data-shoe]");
  if (button) work(button.dataset.shoe, { fault: button.value, rank: button.dataset.rank ?? "", suit });
});
document.addEventListener("sabot:new-shoe", () => work("shuffle"));
