// Labelling one text at a time, by keyboard or thumb, without the model's answer in sight.
import { $, button, element, fill, write } from "./dom.js";
import { addLabel, lastMade, ownLabels, removeLabel } from "./labels.js";
import { queues } from "./report.js";
import { settings, state, update } from "./state.js";
import { labelName, say, tone } from "./words.js";

const ROUND = { random: 100, chosen: 30 };

export function unlabelled(pick) {
  const done = new Set(ownLabels().map(({ row }) => row));
  return queues()[pick].filter(({ row }) => !done.has(row));
}

export function startLabelling(pick) {
  const count = ownLabels(pick).length;
  const goal = Math.min(
    count - (count % ROUND[pick]) + ROUND[pick],
    count + unlabelled(pick).length,
  );
  update({ labelling: { pick, goal } });
  queueMicrotask(() => {
    $("labeller").focus({ preventScroll: true });
    $("labeller").scrollIntoView({ block: "nearest" });
  });
}

function stop() {
  update({ labelling: null });
  queueMicrotask(() => $("own").focus());
}

function give(label) {
  if (!current()) return;
  const { pick, goal } = state.labelling;
  addLabel({ row: unlabelled(pick)[0].row, label, pick });
  if (ownLabels(pick).length >= goal) stop();
}

function undo() {
  const last = lastMade(state.labelling.pick);
  if (last) removeLabel(last);
  $("labeller").focus();
}

function labelButton(label, at) {
  const made = button(labelName(label), () => give(label), `chip ${tone(label)}`);
  if (at < 9) made.append(element("kbd", { ariaHidden: true }, String(at + 1)));
  return made;
}

export const current = () => state.labelling && queues() && unlabelled(state.labelling.pick)[0];

export function drawLabelling() {
  const next = current();
  $("labeller").hidden = !next;
  if (!next) return;
  const { pick, goal } = state.labelling;
  const count = ownLabels(pick).length;
  write($("labelling-count"), say(`${pick}_count`, { number: count + 1, goal }));
  $("labelling-progress").value = count / goal;
  fill($("to-label"), [next], () => [
    next.question && element("p", { className: "note" }, next.question),
    element("p", { tabIndex: 0 }, next.text),
  ]);
  fill($("label-buttons"), [state.language], () => settings.user_labels.map(labelButton));
  $("undo").disabled = !lastMade(pick);
}

$("undo").onclick = undo;
$("stop-labelling").onclick = stop;
$("labeller").onkeydown = (event) => {
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const label = settings.user_labels[event.key - 1];
  const action = label ? () => give(label) : { Backspace: undo, Escape: stop }[event.key];
  if (!action) return;
  event.preventDefault();
  action();
};
