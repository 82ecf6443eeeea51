// The count room's sheet, worked from a number pad. What is typed outlasts a reload or an idle
// sign-out, since fifty boxes take longer to count than a session lasts.

import { totalOf } from "./chip-count.js";

const sheet = document.querySelector(".count-sheet");
const fieldsOf = (part) => [...part.querySelectorAll("[data-denomination]")];
const DRAFT = "count-sheet";

function addUp() {
  const show = (output, fields) => (output.textContent = fields.some(({ value }) => value.trim()) ? totalOf(fields, Number(sheet.dataset.digits)) : "");
  for (const row of sheet.tBodies[0].rows) show(row.querySelector("output"), fieldsOf(row));
  show(sheet.tFoot.querySelector("output"), fieldsOf(sheet));
}

function move(event) {
  const fields = fieldsOf(sheet);
  const perRow = fieldsOf(sheet.tBodies[0].rows[0]).length;
  const step = { Enter: event.shiftKey ? -1 : 1, ArrowDown: perRow, ArrowUp: -perRow }[event.key];
  if (!step || event.isComposing) return;
  event.preventDefault();
  const place = fields.indexOf(event.target) + step;
  const next = place === fields.length ? sheet.closest("form").querySelector("[name=reason], [name=signer]") : fields[place];
  next?.focus();
  next?.select();
}

// A box that has been counted leaves the sheet, and its draft goes at the next key.
function keepDraft() {
  const draft = JSON.parse(sessionStorage.getItem(DRAFT) ?? "{}");
  for (const field of fieldsOf(sheet)) field.value ||= draft[field.name] ?? "";
  const typed = () => Object.fromEntries(fieldsOf(sheet).filter(({ value }) => value).map(({ name, value }) => [name, value]));
  sheet.addEventListener("input", () => sessionStorage.setItem(DRAFT, JSON.stringify(typed())));
}

if (sheet) {
  if (sheet.closest("[data-keeps-draft]")) keepDraft();
  sheet.addEventListener("input", addUp);
  sheet.addEventListener("keydown", move);
  addUp();
  (sheet.querySelector("[aria-invalid]") ?? fieldsOf(sheet)[0]).focus();
}
