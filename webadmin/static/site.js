// Small comforts for every page. Each page works without them.

// A live part that knows the number of open alerts keeps the menu's count true.
addEventListener("sabot:updated", ({ target }) => {
  const count = target.querySelector("[data-open-alerts]")?.dataset.openAlerts;
  const badge = document.getElementById("alert-count");
  if (badge && count) Object.assign(badge, { textContent: count, hidden: count === "0" });
});

// An address that is passed on to a colleague holds only the filters that were set.
for (const form of document.querySelectorAll("form[data-omit-blanks]")) {
  form.addEventListener("formdata", ({ formData }) => {
    for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
  });
}

// A page that shows a new secret is the answer to a form. Reloading it must not make another.
const answer = document.querySelector("[data-reload-as]");
if (answer) history.replaceState(null, "", answer.dataset.reloadAs);

// A refused form comes back with what was typed. Marked as typed, it outlasts the next live update.
for (const field of document.querySelectorAll("[data-stream] input[data-typed]")) {
  field.value = field.defaultValue;
}

// On a phone the menu scrolls sideways, and the page in view may be one of its last.
const current = document.querySelector(".site-header nav [aria-current]");
if (current) {
  const menu = current.parentElement;
  menu.scrollLeft = current.offsetLeft - menu.offsetLeft - (menu.clientWidth - current.offsetWidth) / 2;
}

// A quick choice types its own text into a field of its form.
document.addEventListener("click", ({ target }) => {
  if (target.dataset.fills) target.form.elements[target.dataset.fills].value = target.textContent;
});
