// Steps through a round without a reload, and by the arrow keys. The links work without this.

import { morph } from "./live.js";

const steps = document.getElementById("steps");
let queue = Promise.resolve();
let waiting = 0;
const MOST_WAITING = 3; // A key that is held down must not run on after it is let go.

async function show(link) {
  if (link.hasAttribute("aria-disabled")) return;
  const address = link.href;
  const reply = await fetch(address).catch(() => null);
  const page = reply?.ok && new DOMParser().parseFromString(await reply.text(), "text/html");
  const fresh = page && page.getElementById("steps");
  if (!fresh) return location.assign(address); // The page itself will say what is wrong.
  morph(steps, fresh.innerHTML);
  history.replaceState(null, "", address);
}

// In turn, so that each press moves on from where the one before it arrived.
function request(findLink) {
  if (waiting >= MOST_WAITING) return;
  waiting += 1;
  queue = queue.then(() => show(findLink())).finally(() => (waiting -= 1));
}

steps.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-step]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  request(() => (link.id ? document.getElementById(link.id) : link));
});

addEventListener("keydown", (event) => {
  const id = { ArrowLeft: "step-back", ArrowRight: "step-forward" }[event.key];
  if (!id || event.altKey || event.metaKey || event.target.closest("input, textarea, select")) return;
  event.preventDefault();
  request(() => document.getElementById(id));
});
