// What the dealer has in hand (a chip, an amount, a patron), and the bets made with it.
// A stake is only ever drawn by the server, so nothing shows as placed unless it is stored.

import { _ } from "../language.js";
import { ask, explain } from "./dialogs.js";
import { tell, withdraw, withdrawAll, withdrawOffers } from "./messages.js";
import { command, newKey, NO_REPLY, post, replyOf } from "./requests.js";

const PATRONS_PER_SEAT = 3;
const hand = { chip: null, exact: null, removing: false, slot: 1, seat: null, pointed: false };
const unconfirmed = []; // the ids of buttons whose taps are on their way
let bettingOn = document.getElementById("state").dataset.betting; // the round that takes bets, if one does
let lastPlayed = document.getElementById("state").dataset.played;

const all = (selector) => [...document.querySelectorAll(selector)];
const seatOf = (button) => button.closest("[data-seat]").dataset.seat;
const chosenSeat = () => all(".seat").find((seat) => seat.dataset.seat === hand.seat);

export const roundId = () => document.getElementById("state")?.dataset.round;

/** The seat that a key has just chosen, once. One that is chosen only by its last bet is not meant. */
export function takePointedSeat() {
  const pointed = hand.pointed && hand.seat ? { seat: hand.seat, slot: hand.slot } : null;
  hand.pointed = false;
  return pointed;
}

export const bettingActions = {
  chip: (button) => take({ chip: button.dataset.amount, exact: null, removing: false }),
  amount: () => ask("ask-amount", takeAmount),
  slot: () => take({ slot: (hand.slot % PATRONS_PER_SEAT) + 1 }),
  remove: () => take({ removing: !hand.removing, exact: null }),
  undo: (button) => bet(button, "/undo", {}),
  "repeat-all": (button) => bet(button, "/repeat", {}),
  "repeat-seat": (button) => bet(button, "/repeat", { seat: seatOf(button) }),
  spot(button) {
    const spot = { seat: seatOf(button), kind: button.dataset.kind, slot: hand.slot };
    if (hand.removing) bet(button, "/remove", spot);
    else if (hand.exact) bet(button, "/change", { ...spot, stake: hand.exact.stake });
    else bet(button, "", { ...spot, stake: hand.chip });
    take({ seat: spot.seat, pointed: false, removing: false, exact: null });
  },
};

// The server reads the amount, so that the console accepts exactly what a bet would.
async function takeAmount(typed) {
  const url = document.getElementById("console").dataset.amountUrl;
  take({ exact: await replyOf(await post(url, new URLSearchParams(typed))), removing: false });
}

async function bet(button, path, wish) {
  const round = roundId();
  const url = `/rounds/${round}/bets${path}`;
  const body = { ...wish, key: newKey() };
  // A refusal stands until its own spot or button succeeds. A bet elsewhere puts nothing right.
  const topic = `${button.id} ${wish.slot ?? ""}`;
  const send = async (signed) => {
    await command(url, { ...body, ...signed }, NO_REPLY);
    withdraw(topic);
  };
  // An approval covers the stakes in the refusal that it answers. If they have changed, it is asked for anew.
  const askApproval = ({ message, approval }) => {
    const approve = (approver) =>
      send({ approver, approval }).catch((error) => {
        if (!error.approval) throw error;
        tell(error.message, { topic, offer: () => askApproval(error) });
        askApproval(error);
      });
    ask("ask-approval", approve, message);
  };
  unconfirmed.push(button.id);
  paint();
  try {
    await send();
  } catch (error) {
    const approvable = error.code === "outside_limits" && round === bettingOn;
    const offer = approvable && (() => askApproval(error));
    // With nothing to undo or to repeat, no chips lie unbooked.
    const harmless = !wish.kind && error.code === "wrong_moment";
    // The refusal names only the stakes outside the limits, but the others were not placed either.
    const noneRepeated = path === "/repeat" && error.code === "outside_limits";
    const why = explain(error);
    tell(noneRepeated ? _("Nothing was repeated. {why}", { why }) : why, harmless ? {} : { topic, offer });
  } finally {
    unconfirmed.splice(unconfirmed.indexOf(button.id), 1);
    paint();
  }
}

function take(change) {
  Object.assign(hand, change);
  paint();
}

function emptyHand() {
  take({ exact: null, removing: false, slot: 1, pointed: false });
}

/**
 * What was in hand for one round ends with its betting. What is taken up after that is for the next.
 * Returns whether the same betting goes on, as it does when an empty round gives way to a new day's.
 */
export function followBetting() {
  const { betting, played } = document.getElementById("state").dataset;
  const goesOn = Boolean(bettingOn && betting) && played === lastPlayed;
  if (bettingOn && betting !== bettingOn && !goesOn) {
    emptyHand();
    withdrawOffers();
  }
  [bettingOn, lastPlayed] = [betting, played];
  return goesOn;
}

/** Shows what is in hand. The server's HTML knows nothing of it, so this follows every update. */
export function paint() {
  const chips = all(".chip");
  if (!chips.length) return;
  if (!chips.some((chip) => chip.dataset.amount === hand.chip)) hand.chip = chips[0].dataset.amount;
  for (const chip of chips) chip.ariaPressed = chip.dataset.amount === hand.chip && !hand.exact && !hand.removing;
  press("do-amount", Boolean(hand.exact), hand.exact?.shown ?? _("Amount"));
  press("do-slot", hand.slot > 1, _("Patron {slot}", { slot: hand.slot }));
  press("do-remove", hand.removing, _("Remove"));
  // For taps.js: what a tap on a spot, or on Remove, would do now.
  const verb = hand.removing ? "remove" : hand.exact ? "set" : "add";
  for (const part of all(".spots, #do-remove")) part.dataset.means = verb;
  for (const seat of all(".seat")) seat.classList.toggle("chosen", seat.dataset.seat === hand.seat);
  for (const button of all("#console button")) button.classList.toggle("unconfirmed", unconfirmed.includes(button.id));
}

function press(id, pressed, label) {
  const button = document.getElementById(id);
  button.ariaPressed = pressed;
  button.firstElementChild.textContent = label;
}

function neighbour(items, current, step) {
  return items[Math.min(items.length - 1, Math.max(0, items.indexOf(current) + step))];
}

/** Returns whether the key was one for betting. */
export function bettingKey(key) {
  const seats = all(".seat");
  const chips = all(".chip");
  const step = { ArrowLeft: -1, ArrowRight: 1, "-": -1, "+": 1, "=": 1 }[key];
  if (step && !key.startsWith("Arrow")) {
    const next = neighbour(chips, chips.find((chip) => chip.dataset.amount === hand.chip), step);
    next?.click();
    next?.scrollIntoView({ block: "nearest", inline: "nearest" });
  } else if (step || /^\d$/.test(key)) {
    // Seats that are not called by digits are counted from the left.
    const named = seats.some((seat) => /^\d$/.test(seat.dataset.seat));
    const numbered = named ? seats.find((seat) => seat.dataset.seat === key) : seats[key - 1];
    take({ seat: (step ? neighbour(seats, chosenSeat(), step) : numbered)?.dataset.seat, pointed: true });
    withdraw();
  } else if (key === "Escape") {
    emptyHand();
    withdrawAll();
  } else {
    const selector = key === "Shift+R" ? ".repeat" : `[data-key="${CSS.escape(key)}"]`;
    if (!seats[0]?.querySelector(selector)) return false;
    if (chosenSeat()) chosenSeat().querySelector(selector).click();
    else tell(_("Choose a seat first: press its number."));
  }
  return true;
}
