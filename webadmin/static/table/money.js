// Buy-ins, markers, patrons, commission and the tray on the console. The server draws their dialogs when
// one is opened, and a button's data-money names its handler here.

import "../chip-count.js";
import { halfWidth } from "../input-method.js";
import { _ } from "../language.js";
import { morph } from "../live.js";
import { ask, closeDialogs, explain, open } from "./dialogs.js";
import { tell, withdraw } from "./messages.js";
import { command, newKey, Refusal, replyOf } from "./requests.js";
import { holdKeys } from "./type-ahead.js";

const root = document.getElementById("money");
const screen = document.getElementById("console");
const atTable = (deed, body) => command(`/tables/${encodeURIComponent(screen.dataset.table)}/${deed}`, body);
const say = (text) => tell(text, { done: true });
const shownList = () => root.querySelector(".money-list[open]");
const DRAW_WAIT_MS = 5000;
let slot = 1;
let askedFor = 0;
let drawn = 0;

async function draw() {
  const number = ++askedFor;
  const response = await fetch(`${root.dataset.url}?slot=${slot}`, { signal: AbortSignal.timeout(DRAW_WAIT_MS) });
  if (!response.ok || response.redirected) await replyOf(response);
  const html = await response.text();
  if (number < drawn) return; // A later reply has overtaken this one.
  drawn = number;
  // A question keeps the tray as its signers saw it.
  if (!root.querySelector("dialog[open]:not(.money-list)")) morph(root, html);
}

// A mistyped number is another member's or nobody's, so it is confirmed. `trusted` is for a card
// that was swiped, which cannot be mistyped.
function sendOrConfirm(send, details, trusted = false) {
  return send({ ...details, confirmation: "" }).catch((error) => {
    if (!error.confirmation) throw error;
    const confirm = () => send({ ...details, confirmation: error.confirmation });
    if (error.code === "unknown_member") return ask("ask-enrol", confirm, error.message);
    return trusted ? confirm() : ask("ask-merge", confirm, error.message);
  });
}

const seatAt = (place) => (details) => atTable("patrons", { ...chair(place), ...details });
const nameOf = ({ patron }) => (details) => command(`/patrons/${patron}/name`, details);
let asked = null; // the seat that "Who is it?" is about
let card = null; // the number that waits for a seat

function askWho(place, what) {
  asked = place;
  ask("ask-patron", (details) => sendOrConfirm(place.patron ? nameOf(place) : seatAt(place), details), what);
}

// Giving a seated patron's play to a member is confirmed even so.
function useCard(place) {
  closeDialogs();
  return holdKeys(sendOrConfirm(place.patron ? nameOf(place) : seatAt(place), { member_number: card }, !place.patron));
}

/** A member's card is for the seat that is being asked about, or `pointed` at if that is free. */
export async function swiped(number, pointed) {
  card = number;
  if (root.querySelector("#ask-patron[open]")) return useCard(asked);
  slot = pointed?.slot ?? 1;
  closeDialogs();
  await holdKeys(draw().then(() => {
    const place = pointed && root.querySelector(`#swiped section[data-seat="${CSS.escape(pointed.seat)}"]`)?.dataset;
    if (place && !place.patron) return useCard({ ...place });
    return open("swiped").querySelector("form button").focus();
  }));
}

const show = (id) => holdKeys(drawAndOpen(id));

async function drawAndOpen(id) {
  slot = 1;
  await draw();
  if (id === "tray" && document.getElementById(id).dataset.open === "false") handlers.count({ purpose: "open" });
  else open(id).querySelector("form button").focus();
}

export const moneyActions = {
  patrons: () => show("patrons"),
  commission: () => show("commission"),
  collect: () => show("commission"),
  markers: () => show("markers"),
  tray: () => show("tray"),
  "open-table": () => show("tray"),
  "settle-up": () => show("debts"),
};

const chair = ({ seat, slot }) => ({ seat, slot: Number(slot) });
const collect = (mark) => atTable("commission/collect", { ...chair(mark), amount: mark.amount });
const withSigner = ({ name, password, ...rest }) => ({ ...rest, approver: { name, password } });

function wholeNumber(text) {
  if (/^(\d+|\d{1,3}(,\d{3})+)$/.test(text)) return Number(text.replaceAll(",", ""));
  throw new Refusal({ message: _("'{text}' is not a whole number of chips.", { text }) });
}

function chipsIn(id) {
  const given = {};
  for (const { value, dataset } of document.querySelectorAll(`#${id} [data-denomination]`)) {
    if (!value.trim()) continue;
    const [chips, change] = dataset.kind === "rolling" ? ["rolling_chips", "rolling_change"] : ["chips", "small_change"];
    if (dataset.denomination === "1") given[change] = value;
    else (given[chips] ??= []).push({ denomination: dataset.chip, count: wholeNumber(halfWidth(value).trim()) });
  }
  return given;
}

async function buyIn(place, amount, key) {
  const taken = await atTable("buy-ins", { ...chair(place), amount, key });
  say(_("{patron} bought in for {amount}.", { patron: place.what, amount: grouped(taken.amount) }));
}

const grouped = (amount) => amount.replace(/^\d+/, (whole) => BigInt(whole).toLocaleString("en"));

const minorUnits = (amount) => BigInt(amount.replace(".", ""));

const handlers = {
  slot(given) {
    slot = given.slot;
  },
  "buy-in"(place) {
    closeDialogs();
    return buyIn(place, place.amount, newKey());
  },
  "other-amount"(place) {
    const key = newKey();
    ask("ask-cash", ({ amount }) => buyIn(place, amount, key), place.what);
  },
  marker(place) {
    const key = newKey();
    const issue = async (answers) => {
      const { marker, amount } = await atTable("buy-ins", { ...chair(place), patron: place.patron, key, ...withSigner(answers) });
      say(_("Marker {number} is for {amount}. Print it from Markers, to be signed.", { number: marker, amount: grouped(amount) }));
    };
    ask("ask-marker", issue, `${place.what}: ${place.who}`);
  },
  repay({ path, outstanding, what }) {
    const key = newKey();
    ask("ask-repayment", ({ amount }) => command(`${path}/repayments`, { amount, outstanding, key }), what);
    const { amount } = root.querySelector("#ask-repayment form").elements;
    amount.value = outstanding;
    amount.select();
  },
  transfer: ({ path, outstanding, what }) => ask("ask-transfer", (answers) => command(`${path}/transfer`, { outstanding, ...withSigner(answers) }), what),
  programme: (place) => ask("ask-programme", (answers) => atTable("programmes/join", { ...chair(place), patron: place.patron, ...withSigner(answers) }), place.what),
  "leave-programme": (place) => atTable("programmes/leave", chair(place)),
  seat: (place) => askWho(place, _("{seat}. Leave both blank to seat them anonymously.", { seat: place.what })),
  name: (place) => askWho(place, place.what),
  "card-for": useCard,
  settle: ({ round, number }) => command(`/rounds/${round}/debts/settle`, { numbers: number.split(" ").map(Number) }),
  "write-off"({ round, number, what }) {
    ask("ask-write-off", (answers) => command(`/rounds/${round}/debts/write-off`, { number: Number(number), ...withSigner(answers) }), what);
  },
  async leave(place) {
    if (place.amount) await collect(place);
    await atTable("patrons/leave", chair(place));
  },
  collect,
  async "collect-all"() {
    const marks = [...root.querySelectorAll("#commission [data-amount]")].map(({ dataset }) => ({ ...dataset }));
    closeDialogs();
    for (const mark of marks) await collect(mark);
  },
  waive(mark) {
    const before = BigInt(document.getElementById("commission").dataset.waived);
    const sign = async (answers) => {
      const { waived } = await atTable("commission/waive", { ...chair(mark), amount: mark.amount, ...withSigner(answers) });
      // A mark that was collected while the question stood is no error to the server.
      if (minorUnits(waived) - before === minorUnits(mark.amount)) say(_("{patron}: {amount} is waived.", { patron: mark.who, amount: grouped(mark.amount) }));
      else tell(_("{patron} had already settled that commission. Nothing more was done.", { patron: mark.who }));
    };
    ask("ask-waiver", sign, mark.what);
  },
  slip({ kind, what }) {
    const key = newKey();
    ask("ask-slip", () => atTable("slips", { kind, key, ...chipsIn("ask-slip") }), what);
  },
  confirm: ({ path }) => command(`${path}/confirm`),
  "have-confirmed": ({ path, what }) => ask("ask-confirmation", (answers) => command(`${path}/confirm`, withSigner(answers)), what),
  void: ({ path, what }) => ask("ask-void", (answers) => command(`${path}/void`, withSigner(answers)), what),
  count({ purpose, what }) {
    const period = Number(document.getElementById("tray").dataset.period);
    const sign = async ({ name, password }) => {
      const { closer, variance, rolling_variance: rolling } = await atTable("counts", { purpose, period, ...chipsIn("ask-count"), approver: { name, password } });
      withdraw("count");
      if (variance === null) return say(_("Counted {total}.", { total: grouped(closer) }));
      const counted = { total: grouped(closer), off: grouped(variance.replace("-", "")) };
      if (minorUnits(variance) < 0) tell(_("Counted {total}: the tray is {off} short.", counted), { topic: "count" });
      else if (minorUnits(variance) > 0) tell(_("Counted {total}: the tray is {off} over.", counted), { topic: "count" });
      else if (minorUnits(rolling)) tell(_("Counted {total}: the total is right, but not its share of rolling chips.", counted), { topic: "count" });
      else say(purpose === "open" ? _("Counted {total}. The table is open.", counted) : _("Counted {total}, as expected.", counted));
    };
    ask("ask-count", sign, what);
  },
};

async function attempt(action) {
  try {
    await action();
  } catch (error) {
    closeDialogs();
    tell(explain(error));
  }
}

root.addEventListener("click", (event) => {
  const button = event.target.closest("[data-money]");
  if (!button) return;
  attempt(async () => {
    await handlers[button.dataset.money]({ ...button.closest("section")?.dataset, ...button.dataset });
    // The stream sends nothing for a change that the console itself does not show.
    if (shownList()) await draw();
  });
});

// In a list, a seat's number goes to that seat, and the arrows move between the buttons.
root.addEventListener("keydown", (event) => {
  const list = shownList();
  if (!list) return;
  const buttons = (scope) => [...(scope?.querySelectorAll("button:enabled") ?? [])];
  const [all, here] = [buttons(list), document.activeElement];
  const seat = here.closest("section");
  const beside = (other) => buttons(other)[buttons(seat).indexOf(here)] ?? buttons(other)[0];
  const moves = {
    ArrowDown: () => all[(all.indexOf(here) + 1) % all.length],
    ArrowUp: () => all.at(all.indexOf(here) - 1),
    ArrowLeft: () => beside(seat?.previousElementSibling),
    ArrowRight: () => beside(seat?.nextElementSibling),
  };
  const target = moves[event.key]?.() ?? buttons(list.querySelector(`section[data-seat="${CSS.escape(event.key)}"]`))[0];
  if (target) event.preventDefault();
  target?.focus();
});

screen.addEventListener("sabot:updated", () => shownList() && attempt(draw));
