// Decides which taps count. There is one rule: a tap must be meant for what it lands on.
//
// A second tap in the same place was meant for what the first one hit. If that is still there, the
// tap counts unless it is a bounce. If something else is there, or the same button now does
// something else, it counts only once the dealer has had time to see that.
//
// A control whose effect depends on more than which control it is says so with data-means, on
// itself or on an ancestor.

// A finger that bounces lands again sooner than this. One that stacks chips does not.
const BOUNCE_MS = 250;
// The slowest double tap is quicker than this.
const NOTICE_MS = 1000;
const NEAR_PX = 24;

let last = null; // the latest tap that counted
let pressed = null; // what the finger came down on

function meaningOf(element) {
  const control = element?.closest("button, label, a") ?? null;
  return { control, means: control?.closest("[data-means]")?.dataset.means, dialog: element?.closest("dialog") };
}

const isSame = (one, other) => one.control === other.control && one.means === other.means;

function lookUnderFinger() {
  if (!last) return;
  const under = meaningOf(document.elementFromPoint(last.x, last.y));
  if (!isSame(under, last.under) || under.dialog !== last.under.dialog) {
    Object.assign(last, { under, changedAt: performance.now() });
  }
}

function isAtLastPlace({ clientX: x, clientY: y }, tap) {
  const { left, right, top, bottom } = last.box;
  if (last.hit.control && x >= left && x < right && y >= top && y < bottom) return true;
  // A dialog that opens or closes changes all around the control too.
  return tap.dialog !== last.hit.dialog && Math.hypot(x - last.x, y - last.y) < NEAR_PX;
}

function isBounce(tap) {
  // The noughts of 5,000 are tapped as fast as a bounce, and are seen before they are used.
  const guarded = tap.control?.matches("button:not([data-types])");
  return guarded && last && isSame(tap, last.hit) && performance.now() - last.at < BOUNCE_MS;
}

function isUnseen(event, tap) {
  if (pressed && !isSame(tap, pressed)) return true;
  if (!last || (isSame(tap, last.hit) && tap.dialog === last.hit.dialog)) return false;
  lookUnderFinger();
  return isAtLastPlace(event, tap) && performance.now() - last.changedAt < NOTICE_MS;
}

function judge(event) {
  if (!event.detail) return; // A key pressed it.
  const tap = meaningOf(event.target);
  const unseen = isUnseen(event, tap);
  pressed = null;
  if (unseen || isBounce(tap)) {
    event.preventDefault();
    event.stopPropagation();
    // The blink tells a dealer who did mean it to tap again.
    if (unseen) tap.control?.animate({ opacity: [0.2, 1, 0.2, 1] }, 400);
    return;
  }
  const box = (tap.control ?? event.target).getBoundingClientRect();
  last = { x: event.clientX, y: event.clientY, box, hit: tap, under: tap, at: performance.now(), changedAt: -Infinity };
}

// A touched button must not keep the focus, or Enter would press it again. Nor may a tap that is
// ignored take the focus from a field.
function keepFocus(event) {
  const tap = meaningOf(event.target);
  if (!tap.dialog) document.activeElement.blur();
  if ((tap.control && !tap.dialog) || isUnseen(event, tap)) event.preventDefault();
}

export function watchTaps() {
  const early = { capture: true };
  document.addEventListener("pointerdown", ({ target }) => (pressed = meaningOf(target)), early);
  document.addEventListener("mousedown", keepFocus, early);
  document.addEventListener("click", judge, early);
  // The hand has moved to the keyboard, so its next tap is a new one.
  document.addEventListener("keydown", () => (last = null), early);
  new MutationObserver(lookUnderFinger).observe(document.body, { subtree: true, childList: true, attributeFilter: ["open", "data-means"] });
}
