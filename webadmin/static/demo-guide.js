// Once the demo's guide is folded away, it stays so for that role in this tab.

const guide = document.getElementById("demo-guide");
const key = `sabot-guide-${guide.dataset.role}`;

guide.open = sessionStorage.getItem(key) !== "false";
guide.addEventListener("toggle", () => sessionStorage.setItem(key, guide.open));
