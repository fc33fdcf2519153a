// The search of a player's head-to-head records. The list is complete without it.
"use strict";

const rivals = document.getElementById("rivals");
const rivalSearch = rivals?.querySelector("input");

function namesIn(row) {
  return [row.querySelector("bdi").textContent, row.dataset.gameName ?? ""].map(folded);
}

function filterRivals() {
  const wanted = sought(rivalSearch.value);
  const rows = [...rivals.querySelectorAll("li")];
  for (const row of rows) row.hidden = !namesIn(row).some((name) => name.includes(wanted));
  rivals.querySelector("details").open = Boolean(wanted);
  rivals.querySelector("summary").hidden = Boolean(wanted);
  rivals.querySelector("[role=status]").hidden = rows.some((row) => !row.hidden);
}

if (rivalSearch) {
  rivalSearch.parentElement.hidden = false;
  rivalSearch.addEventListener("input", filterRivals);
}
