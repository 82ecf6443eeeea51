// In a list of forms, one that is sent drops out and its neighbour takes its place, on the next
// page or by a live update. The second half of a double tap must not send that one too.
// Such a form has data-in-list.

// The slowest double tap is quicker than this.
const NOTICE_MS = 1000;
const SENT = "sabot:sent-from-list";

let changedAt = sessionStorage.getItem(SENT) ? performance.now() : -Infinity;
sessionStorage.removeItem(SENT);

document.addEventListener("submit", ({ target }) => {
  if (!target.matches("[data-in-list]")) return;
  changedAt = performance.now();
  sessionStorage.setItem(SENT, "yes");
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-in-list] button");
  // A click that a key made has no detail.
  if (!button || !event.detail || performance.now() - changedAt >= NOTICE_MS) return;
  event.preventDefault();
  // The blink tells somebody who did mean it to tap again.
  button.animate({ opacity: [0.2, 1, 0.2, 1] }, 400);
});
