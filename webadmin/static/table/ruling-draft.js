// The ruling form as an editor: its cards and bets, and the draft that they make.

const SUIT_SIGNS = { S: "♠", H: "♥", D: "♦", C: "♣" };
const DEALING_ORDER = ["P1", "B1", "P2", "B2", "P3", "B3"];

const actionOf = (form) => form.querySelector("[name=action]:checked")?.value;
const placesOf = (form) => DEALING_ORDER.map((place) => form.querySelector(`[data-place=${place}]`));

/** Shows the parts that the chosen ruling needs, and starts again from the cards as read. */
export function chooseAction(form) {
  const action = actionOf(form);
  for (const part of form.querySelectorAll("[data-for]")) part.hidden = !part.dataset.for.split(" ").includes(action);
  // Unplaced cards flow around keyed ones by themselves: keying one as well would deal it twice.
  for (const card of form.querySelectorAll(".unplaced [data-card]")) card.disabled = !["correct_cards", "void"].includes(action);
  const places = placesOf(form);
  for (const place of places) {
    lay(place, place.dataset.read);
    place.disabled = action === "key_in" && Boolean(place.dataset.read);
  }
  const open = places.filter((place) => !place.disabled);
  const lacking = action === "key_in" && open.find((place) => place.matches("[data-drawn], [data-due]"));
  aimAt(form, lacking || open[0]);
}

function lay(place, code) {
  place.dataset.code = code;
  place.textContent = code ? code[0].replace("T", "10") + SUIT_SIGNS[code[1]] : "drawn" in place.dataset ? "?" : "";
  place.classList.toggle("red-suit", /[HD]$/.test(code));
  place.classList.toggle("vacant", !code);
  place.classList.toggle("changed", code !== place.dataset.read);
}

function aimAt(form, wanted) {
  for (const place of placesOf(form)) place.ariaCurrent = place === wanted ? "true" : null;
  if (document.activeElement.matches("[data-place]")) wanted?.focus(); // or two places have a ring
}

/** Returns whether the button changed the draft. */
export function edit(form, button) {
  const aimed = form.querySelector("[data-place][aria-current]");
  if (button.matches("[data-place]")) {
    aimAt(form, button);
    return false;
  }
  if (button.matches("[data-card], [data-clear-place]")) {
    if (!aimed?.checkVisibility()) return false;
    lay(aimed, button.dataset.card ?? "");
    const open = placesOf(form).filter((place) => !place.disabled);
    const later = open.slice(open.indexOf(aimed) + 1);
    // A third card is seldom due, so the cursor goes to one only if it was drawn, or by a tap.
    const next = later.find((place) => !place.dataset.place.endsWith("3") || "drawn" in place.dataset);
    if (button.dataset.card) aimAt(form, next ?? aimed);
  } else if (button.matches("[data-add-bet]")) {
    const rows = form.querySelector(".bet-rows");
    rows.append(form.querySelector("template").content.cloneNode(true));
    rows.lastElementChild.querySelector("select").focus();
  } else if (button.matches("[data-remove-bet]")) {
    button.closest(".bet-row").querySelector("[data-part=stake]").value = "0";
  } else if (button.matches("[data-answer-rest]")) {
    // Terminals can leave hundreds in doubt at once.
    for (const answer of form.querySelectorAll(`.bet-in-doubt:not(:has(:checked)) [value=${button.dataset.answerRest}]`)) answer.checked = true;
  } else {
    return false;
  }
  return true;
}

export function draftOf(form) {
  const action = actionOf(form);
  const { queued, burn_rest: burnRest } = form.elements;
  const draft = { action, burn_rest: burnRest?.checked ?? false };
  if (queued?.value && queued.checkVisibility()) draft.queued = Number(queued.value);
  const isRelaid = placesOf(form).some(({ dataset }) => dataset.code !== dataset.read);
  if (action === "key_in" || action === "correct_cards" || (action === "void" && isRelaid)) {
    const laid = placesOf(form).filter((place) => place.dataset.code && !place.disabled);
    draft.cards = Object.fromEntries(laid.map(({ dataset }) => [dataset.place, dataset.code]));
  }
  if (action === "correct_bets") draft.stakes = changedStakes(form);
  for (const answer of form.querySelectorAll(".bet-in-doubt:not([hidden]) :checked")) {
    (draft[answer.value] ??= []).push(Number(answer.closest("[data-number]").dataset.number));
  }
  return draft;
}

// A bet that moves leaves nothing where it was, unless another moves there.
function changedStakes(form) {
  const rows = [...form.querySelectorAll(".bet-row")];
  const spotOf = ({ seat, slot, kind }) => JSON.stringify([seat, slot, kind]);
  const bets = rows.map(betOf).filter(({ stake }) => stake && stake !== "0");
  const taken = new Set(bets.map(spotOf));
  const before = rows.filter((row) => row.dataset.was).map((row) => JSON.parse(row.dataset.was));
  return [...bets, ...before.filter((bet) => !taken.has(spotOf(bet))).map((bet) => ({ ...bet, stake: "0" }))];
}

function betOf(row) {
  const part = (name) => row.querySelector(`[data-part=${name}]`).value;
  return { seat: part("seat"), slot: Number(part("slot")), kind: part("kind"), stake: part("stake").trim() };
}
