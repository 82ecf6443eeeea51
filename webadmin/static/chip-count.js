// Adds up a count of chips as it is typed. This is only a help to the eye: the server does its own sum.

import { halfWidth } from "./input-method.js";

const plain = (text) => halfWidth(text).trim().replaceAll(",", "");

/** In minor units, or null if it is not plainly a number. Small change is typed as a sum. */
function valueOf({ value, dataset }, digits) {
  const [, whole, fraction = ""] = plain(value).match(/^(\d*)(?:\.(\d*))?$/) ?? [];
  const isSum = dataset.denomination === "1";
  if (whole === undefined || fraction.length > (isSum ? digits : 0)) return null;
  return isSum ? BigInt(whole + fraction.padEnd(digits, "0")) : BigInt(whole) * BigInt(dataset.denomination);
}

/** What some fields come to, as it is shown. */
export function totalOf(inputs, digits) {
  const values = inputs.map((input) => valueOf(input, digits));
  const total = values.reduce((sum, value) => sum + (value ?? 0n), 0n);
  const unit = 10n ** BigInt(digits);
  const fraction = digits ? `.${String(total % unit).padStart(digits, "0")}` : "";
  return values.includes(null) ? "?" : (total / unit).toLocaleString("en") + fraction;
}

function addUp(fields) {
  fields.querySelector("output").textContent = totalOf([...fields.querySelectorAll("input")], Number(fields.dataset.digits));
}

const addUpAll = () => document.querySelectorAll(".chip-fields").forEach(addUp);
document.addEventListener("input", addUpAll);
document.addEventListener("reset", () => setTimeout(addUpAll));
document.addEventListener("click", ({ target }) => target.closest("[data-print]") && print());
addUpAll();
