// The demo's page: simcord's own script, then Enter and scrolling as they are in Discord.
import "/simcord.js";

const form = document.getElementById("channel-composer");
const timeline = document.getElementById("channel-timeline");
const messages = document.getElementById("channel-message-list");

// Enter sends a command that needs nothing more. simcord would add an optional option instead.
let choosingAnOption = false;
let typed = null;

const isEnter = (event) => event.key === "Enter" && !event.shiftKey && !event.isComposing;
// A picked command's name has the focus when it has no required option to fill.
const readyCommand = () => form.querySelector(".command-chip:focus")?.textContent;

form.addEventListener("keydown", (event) => {
  typed = event.target.value?.trim().toLowerCase();
  if (isEnter(event) && readyCommand() && !choosingAnOption) {
    event.preventDefault();
    event.stopPropagation();
    form.requestSubmit();
  }
  choosingAnOption = event.key.startsWith("Arrow");
}, { capture: true });

// By now the picker has had the key. A name that was typed whole needs no second Enter.
form.addEventListener("keydown", (event) => {
  if (isEnter(event) && typed && typed === readyCommand()) form.requestSubmit();
});

// A new message is kept in view while its pictures load, until the visitor turns elsewhere.
let following = true;
let newest = 0n;

function follow() {
  if (following) timeline.scrollTop = timeline.scrollHeight;
}

new MutationObserver(() => {
  const last = BigInt(messages.lastElementChild?.dataset.messageId ?? 0);
  if (last <= newest) return;
  newest = last;
  following = true;
  follow();
}).observe(messages, { childList: true });

const resizes = new ResizeObserver(follow);
resizes.observe(messages);
resizes.observe(timeline);
// simcord scrolls back to where it was when it has finished drawing.
timeline.addEventListener("scroll", follow);

for (const gesture of ["wheel", "pointerdown", "keydown"]) {
  document.addEventListener(gesture, (event) => {
    if (!event.composedPath().includes(form)) following = false;
  }, { capture: true, passive: true });
}
