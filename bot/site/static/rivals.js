// The search of a player's head-to-head records. The list is complete without it.
"use strict";

const rivals = document.getElementById("rivals");
const rivalSearch = rivals?.querySelector("input");

/** Put a name in one case, one width and one kind of kana, with no accents. */
function searchable(text) {
  const asKatakana = (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60);
  const plain = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\s]/g, "");
  return plain.replace(/[ぁ-ゖ]/g, asKatakana);
}

function filterRivals() {
  const typed = searchable(rivalSearch.value);
  // An input method leaves the next kana's consonant at the end, as in とm.
  const wanted = typed.replace(/(?<=[ァ-ー\u3099\u309a])[a-z]{1,3}$/, "");
  const rows = [...rivals.querySelectorAll("li")];
  for (const row of rows) {
    row.hidden = !searchable(row.querySelector("bdi").textContent).includes(wanted);
  }
  rivals.querySelector("details").open = Boolean(typed);
  rivals.querySelector("summary").hidden = Boolean(typed);
  rivals.querySelector("[role=status]").hidden = rows.some((row) => !row.hidden);
}

if (rivalSearch) {
  rivalSearch.parentElement.hidden = false;
  rivalSearch.addEventListener("input", filterRivals);
}
