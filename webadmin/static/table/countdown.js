// Counts down to the close of betting. It only shows the time: the server closes the betting.

const TICK_MS = 200;
let aheadMs = null; // of the server's clock, against this screen's
let setFor = null; // the countdown for which it was last asked

async function setClock() {
  const sent = Date.now();
  const reply = await fetch("/time").catch(() => null);
  if (reply?.ok) aheadMs = Date.parse((await reply.json()).time) - (sent + Date.now()) / 2;
}

function tick() {
  const shown = document.getElementById("countdown");
  if (!shown) return;
  if (setFor !== shown.dataset.closesAt) {
    setFor = shown.dataset.closesAt;
    setClock().then(tick);
  }
  if (aheadMs !== null) shown.textContent = Math.max(0, Math.ceil((Date.parse(setFor) - Date.now() - aheadMs) / 1000));
}

setInterval(tick, TICK_MS);
addEventListener("sabot:updated", tick);
