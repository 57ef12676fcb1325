// Asking for the token: at the start, and whenever the server stops taking the one we have.
import { tryToken } from "./connection.js";
import { $, write } from "./dom.js";
import { Remote } from "./remote.js";
import { state, update } from "./state.js";
import { drawStatus } from "./status.js";
import { say } from "./words.js";

const admission = new Remote(
  () => state.locked && state.offeredToken,
  ({ token }, signal) => tryToken(token, signal).then(() => token),
  (token) => update({ token, locked: false, offeredToken: null }),
);

export function drawLock() {
  const lock = $("lock");
  write($("lock-note"), say(state.token ? "token_changed" : "token_note"));
  drawStatus($("lock-status"), admission);
  if (state.locked && !lock.open) lock.showModal();
  if (!state.locked && lock.open) {
    lock.close();
    $("token").value = "";
    if (!state.text && !state.file) $("text").focus();
  }
}

$("lock").onclose = () => update(); // Escape closes it, but nothing works without the token
$("lock").onsubmit = (event) => {
  event.preventDefault();
  update({ offeredToken: { token: $("token").value.trim(), at: event.timeStamp } });
};
