// Small comforts for every page. Each page works without them.

// A live part that knows the number of urgent alerts keeps the menu's count true.
addEventListener("sabot:updated", ({ target }) => {
  const count = target.querySelector("[data-open-alerts]")?.dataset.openAlerts;
  const badge = document.getElementById("alert-count");
  if (badge && count) Object.assign(badge, { textContent: count, hidden: count === "0" });
});

// An address that is passed on to a colleague holds only the filters that were set.
for (const form of document.querySelectorAll("form[data-omit-blanks]")) {
  form.addEventListener("formdata", ({ formData }) => {
    // A blank pit says "every pit". Without it, the screen would go on showing its own.
    for (const [name, value] of [...formData]) if (value === "" && name !== "pit") formData.delete(name);
  });
}

// A page that shows a new secret is the answer to a form. Reloading it must not make another.
const answer = document.querySelector("[data-reload-as]");
if (answer) history.replaceState(null, "", answer.dataset.reloadAs);

// A refused form comes back with what was typed. Marked as typed, it outlasts the next live update.
for (const field of document.querySelectorAll("[data-stream] input[data-typed]")) {
  field.value = field.defaultValue;
}

// An open part of the menu shuts at a tap elsewhere, or at Escape.
function shutMenu({ type, key, target }) {
  for (const part of document.querySelectorAll(".site-header details[open]")) {
    if (type === "click" ? !part.contains(target) : key === "Escape") part.open = false;
  }
}
addEventListener("click", shutMenu);
addEventListener("keydown", shutMenu);

// A quick choice types its own text into a field of its form.
document.addEventListener("click", ({ target }) => {
  if (target.dataset.fills) target.form.elements[target.dataset.fills].value = target.textContent;
});
