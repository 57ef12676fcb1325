// One text: its verdict, its opinions, and the words behind it.
import { ask, pause, Problem } from "./connection.js";
import { $, element, fill, write } from "./dom.js";
import { Remote } from "./remote.js";
import { settings, state, update } from "./state.js";
import { drawStatus } from "./status.js";
import { labelName, number, percent, phrases, say, tone } from "./words.js";

const SECONDS_BETWEEN_KEYS = 0.12;
const LONGEST_WEIGHED = 1000;
const SIGNS = { P: "+", NEU: "=", N: "−" };

async function askAbout(path, text, signal) {
  if (text.length > settings.longest) throw new Problem("TooLong", { limit: settings.longest });
  await pause(SECONDS_BETWEEN_KEYS);
  return (await ask(path, { texts: [text] }, signal)).results[0];
}

const verdict = new Remote(
  () => state.text.trim() && state.text,
  (text, signal) => askAbout("page/verdict", text, signal),
);
// The encoder reads a text many times over to explain it, so that waits until it is asked for.
const canBeWeighed = () =>
  verdict.value && !verdict.value.shades && state.text.length <= LONGEST_WEIGHED;
const why = new Remote(
  () => canBeWeighed() && state.showWhy && state.text,
  (text, signal) => askAbout("explain", text, signal),
);

function shaded(shades) {
  return shades.map(([piece, shade]) =>
    shade ? element("mark", { className: `s${shade}` }, piece) : piece,
  );
}

function withOpinions(text, opinions) {
  const letters = [...text]; // offsets count code points
  const pieces = [];
  let at = 0;
  for (const { start, end, aspect, polarity } of opinions) {
    if (start < at) continue;
    const about = phrases().short_aspect[aspect] ?? phrases().aspect[aspect];
    const name = element("small", { lang: state.language }, `${about} ${SIGNS[polarity]}`);
    const mark = element(
      "mark",
      { className: `opinion ${tone(polarity)}`, title: labelName(polarity) },
      letters.slice(start, end).join(""),
      name,
    );
    pieces.push(letters.slice(at, start).join(""), mark);
    at = end;
  }
  return [...pieces, letters.slice(at).join("")];
}

function drawVerdict({ polarity, confidence, score }) {
  const doubtful = confidence < settings.doubtful;
  $("verdict").classList.toggle("doubtful", doubtful);
  $("polarity").className = `chip ${tone(polarity)}`;
  write($("polarity"), labelName(polarity));
  $("doubt").hidden = !doubtful;
  write($("confidence"), percent(confidence));
  for (const node of document.querySelectorAll(".scored")) node.hidden = score === null;
  write(
    $("score"),
    number(score ?? 0, {
      signDisplay: "exceptZero",
      minimumFractionDigits: 2,
      maximumFractionDigits: 2,
    }),
  );
  $("needle").style.left = `${50 + 50 * score}%`;
}

export function drawTyping() {
  const { opinions, shades = why.value?.shades } = verdict.value ?? {};
  if ($("text").value !== state.text) $("text").value = state.text;
  $("waiting").hidden = !!state.text.trim();
  $("verdict").hidden = $("reasons").hidden = !verdict.value;
  if (verdict.value) drawVerdict(verdict.value);
  $("opinions").hidden = !opinions?.length;
  fill($("opinions"), [opinions, state.language], () =>
    opinions ? withOpinions(state.text, opinions) : [],
  );
  $("show-why").hidden = !canBeWeighed();
  write($("show-why"), say(state.showWhy ? "hide_why" : "show_why"));
  $("why").hidden = !shades;
  fill($("shaded"), [shades], () => shaded(shades ?? []));
  drawStatus($("text-status"), verdict.value ? why : verdict);
}

$("text").oninput = ({ target }) => update({ text: target.value });
$("show-why").onclick = () => update({ showWhy: !state.showWhy });
for (const sample of document.querySelectorAll(".samples button")) {
  sample.onclick = () => update({ text: sample.textContent });
}
