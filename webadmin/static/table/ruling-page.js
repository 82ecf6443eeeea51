// The ruling screen on a supervisor's own page, where live.js keeps it up to date.

import { rulingScreen } from "./ruling.js";

const root = document.getElementById("ruling");
const ruling = rulingScreen(root, { onDone: () => scrollTo(0, 0) });
root.addEventListener("sabot:updated", ruling.updated);
