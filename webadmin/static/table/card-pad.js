// The keyboard for a card pad: a rank, then a suit. The pad's own buttons do the rest.

const RANKS = { 1: "A", 0: "T", ...Object.fromEntries([..."A23456789TJQK"].map((rank) => [rank, rank])) };
let rank = null;

/** Returns whether the pad took the key. */
export function typeOnPad(pad, event) {
  if (!pad?.checkVisibility() || event.ctrlKey || event.metaKey || event.altKey) return false;
  const key = event.key.toUpperCase();
  const card = rank && pad.querySelector(`[data-card="${CSS.escape(rank + key)}"]`);
  // A suit without its rank must not reach the console, where the letter means something else.
  if (!card && !Object.hasOwn(RANKS, key)) return /^[SHDC]$/.test(key) && !event.shiftKey;
  event.preventDefault();
  rank = card ? null : RANKS[key];
  for (const button of pad.children) button.classList.toggle("ranked", button.dataset.card[0] === rank);
  card?.click();
  return true;
}

export function isTyping({ target }) {
  // A field keeps the focus for a moment after its dialog has closed.
  if (target.closest("dialog:not([open])")) return false;
  return target.matches("input:not([type=radio], [type=checkbox]), select, textarea");
}
