// How a typed name is compared with players' names, in a ranking and in a head-to-head list.
"use strict";

// The consonants that a Japanese keyboard shows until their vowel is typed, as in とm.
const HALF_TYPED = /(?<=[ァ-ー\p{Script=Han}])[b-df-hj-np-tv-z]{1,3}$/u;

/** Put a name in one case, one width and one kind of kana, without accents. */
function folded(text) {
  const asKatakana = (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60);
  const plain = text.normalize("NFKD").toLowerCase().replace(/[\u0300-\u036f\s]/g, "");
  return plain.normalize("NFC").replace(/[ぁ-ゖ]/g, asKatakana);
}

/** Give what to look for in folded names, from the text of a search box. */
function sought(typed) {
  return folded(typed).replace(HALF_TYPED, "");
}
