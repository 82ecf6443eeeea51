// The dealer's console: turns taps and keys into commands. The stream draws what comes of them.

import { _ } from "../language.js";
import { morph } from "../live.js";
import { bettingActions, bettingKey, followBetting, paint, roundId, takePointedSeat } from "./betting.js";
import { openCalculator } from "./calculator.js";
import { isTyping, typeOnPad } from "./card-pad.js";
import { ask, closeDialogs, explain, open } from "./dialogs.js";
import { tell, withdraw, withdrawAll } from "./messages.js";
import { moneyActions, swiped } from "./money.js";
import { command, NO_REPLY, post, Refusal, replyOf } from "./requests.js";
import { rulingScreen } from "./ruling.js";
import { watchSwipes } from "./swipe.js";
import { watchTaps } from "./taps.js";
import { holdKeys } from "./type-ahead.js";

const SHOWN_WAIT_MS = 5000;

const screen = document.getElementById("console");
const rulingDialog = document.getElementById("ruling-dialog");
const table = `/tables/${encodeURIComponent(screen.dataset.table)}`;
const atTable = (deed, body) => command(`${table}/${deed}`, body, NO_REPLY);
const state = () => document.getElementById("state")?.dataset ?? {};
const duePlace = () => state().place;
const inRound = (deed, body, id = roundId()) => command(`/rounds/${id}/${deed}`, body, NO_REPLY);

const actions = {
  ...bettingActions,
  ...moneyActions,
  calculator: openCalculator,
  menu: () => open("menu"),
  keys: () => open("keys"),
  recent: () => open("recent"),
  "sign-in": (button) => step(button, atTable("sign-in")),
  "next-round": (button) => step(button, atTable("next-round")),
  "close-betting": (button) => step(button, inRound("close-betting")),
  "reopen-betting": (button) => step(button, inRound("reopen-betting")),
  "give-batch": () => ask("ask-late-batch", (answers) => atTable("batch", answers)),
  "turn-player": () => inRound("turn", { side: "player" }),
  "turn-banker": () => inRound("turn", { side: "banker" }),
  "turn-all": () => inRound("turn"),
  "cut-card": () => ask("ask-cut-card", () => atTable("cut-card")),
  call: () => atTable("call"),
  "new-shoe": newShoe,
  "name-shoe": newShoe,
  "change-shoe": newShoe,
  "stop-round"() {
    const id = roundId();
    ask("ask-stop", (answers) => inRound("hold", answers, id));
  },
  "manual-on": () => ask("ask-manual-on", ({ reason, ...approver }) => atTable("manual-entry", { allowed: true, reason, approver })),
  "manual-off": () => ask("ask-manual-off", (approver) => atTable("manual-entry", { allowed: false, approver })),
  "hand-over": () =>
    ask("ask-relief", async (relief) => {
      await replyOf(await post(screen.dataset.handOver, new URLSearchParams(relief)));
      location.reload(); // The session is a new one.
    }),
  async language({ lang }) {
    await replyOf(await post("/language", new URLSearchParams({ language: lang })));
    location.reload();
  },
  async leave(button) {
    if (button.closest("[data-mine]")) await atTable("sign-out");
    location.assign("/");
  },
  ruling: (button) => holdKeys(openRuling(`/rounds/${button.dataset.round}/ruling/dialog`)),
};

/** A command's reply can come before the stream has drawn its effect. */
async function untilShown(isShown) {
  const late = AbortSignal.timeout(SHOWN_WAIT_MS);
  while (!isShown()) {
    if (late.aborted) throw new Refusal({ message: _("This screen is behind. Any keys typed since were not used.") });
    await new Promise((resume) => {
      screen.addEventListener("sabot:updated", resume, { once: true });
      late.onabort = resume;
    });
  }
}

// The keys that follow a step are meant for the screen that it brings.
const step = (button, sent) => holdKeys(sent.then(() => untilShown(() => !button.isConnected || button.disabled)));

function newShoe() {
  if (screen.querySelector("[data-do=commission]")) {
    throw new Refusal({ message: _("Commission is still owed. Collect or waive it first, under Owed.") });
  }
  ask("ask-batch", async (answers) => {
    const begun = Boolean(document.getElementById("do-name-shoe"));
    const { shoe } = await command(`${table}/new-shoe`, answers);
    attempt(() => holdKeys(untilShown(() => state().shoe === `${shoe.number} ${shoe.batch}`)));
    if (!begun) screen.dispatchEvent(new CustomEvent("sabot:new-shoe", { bubbles: true }));
  });
}

// A keyed card names its place, which only the screen knows. So one that is typed ahead waits
// until the screen shows the card before it, and is dropped if that one was refused.
let keying = null;

function keyCard(button) {
  const { card } = button.dataset;
  if (button.closest("[data-for=burn]")) return atTable("burn-card", { card });
  if (keying?.card === card) return undefined; // tapped again, because it has not shown yet
  const id = roundId();
  const shown = (keying?.shown ?? Promise.resolve()).then(async () => {
    const place = duePlace();
    if (!place) throw new Refusal({ message: _("No card is due.") });
    await inRound("cards", { card, place }, id);
    await untilShown(() => duePlace() !== place);
  });
  keying = { card, shown };
  return shown.finally(() => {
    if (keying?.shown === shown) keying = null;
  });
}

// ---- The ruling dialog. A page may hold only one stream, so it follows the console's. ----

const rulingRoot = document.getElementById("ruling");
const ruling = rulingScreen(rulingRoot, { onDone: () => rulingDialog.close(), refresh: refreshRuling });
let shownRuling = null;

async function openRuling(url) {
  shownRuling = { url };
  rulingRoot.replaceChildren();
  ruling.forget();
  await refreshRuling();
  open("ruling-dialog");
}

async function refreshRuling() {
  const asked = (shownRuling = { ...shownRuling });
  const response = await fetch(asked.url, { signal: AbortSignal.timeout(SHOWN_WAIT_MS) });
  if (!response.ok || response.redirected) await replyOf(response);
  const html = await response.text();
  if (asked !== shownRuling) return;
  morph(rulingRoot, html);
  ruling.updated();
}

rulingDialog.addEventListener("close", () => rulingDialog.open || rulingRoot.replaceChildren());

// ---- Taps, keys and updates ----

let shownRound = roundId();

async function attempt(action) {
  try {
    await action();
  } catch (error) {
    tell(explain(error));
  }
}

screen.addEventListener("click", (event) => {
  const button = event.target.closest("[data-do], [data-card]");
  if (!button) return;
  withdraw();
  closeDialogs();
  attempt(() => (button.dataset.card ? keyCard : actions[button.dataset.do])(button));
});

function nameOf({ key, shiftKey }) {
  if (key === " ") return "Space";
  return /^[a-z]$/i.test(key) ? (shiftKey ? "Shift+" : "") + key.toUpperCase() : key;
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
  const key = nameOf(event);
  const dialog = document.querySelector("dialog[open]");
  if (dialog && (dialog.id !== "menu" || ["Space", "Escape"].includes(key))) return;
  if (event.repeat) return void (key === "Tab" || event.preventDefault()); // A held key is one press.
  if (!dialog && typeOnPad(screen.querySelector(".card-pad"), event)) return;
  const button = (dialog ?? document).querySelector(`[aria-keyshortcuts="${CSS.escape(key)}"]:enabled`);
  button?.click();
  // Space must never press whichever spot was tapped last.
  if (button || key === "Space" || (!dialog && bettingKey(key))) event.preventDefault();
});

// Where credentials are asked for, a card is a badge. Under any other question it has no meaning.
function readCard(number) {
  if (!number) throw new Refusal({ message: _("The card was not read. Swipe it again.") });
  const dialog = document.querySelector("dialog[open]");
  const badge = [...(dialog?.querySelectorAll("[data-swipe=badge]") ?? [])].find((field) => field.checkVisibility());
  if (badge) {
    badge.value = number;
    return badge.form.elements.password.focus();
  }
  if (dialog && !dialog.matches(".money-list, #ask-patron, #menu")) return undefined;
  withdraw();
  return swiped(number, takePointedSeat());
}

screen.addEventListener("sabot:updated", () => {
  const bettingGoesOn = followBetting();
  if (roundId() !== shownRound && !bettingGoesOn) withdrawAll();
  shownRound = roundId();
  paint();
  if (rulingDialog.open) attempt(refreshRuling);
});
screen.addEventListener("sabot:ended", closeDialogs);
watchSwipes((number) => attempt(() => readCard(number)));
watchTaps();
paint();
