// The report on the file.
import { runJob } from "./connection.js";
import { $ } from "./dom.js";
import { taughtLabels } from "./lesson.js";
import { Remote } from "./remote.js";
import { state, update } from "./state.js";
import { order } from "./upload.js";

function wanted() {
  const asked = state.reportAsked && order();
  if (!asked) return null;
  const { details, ...choices } = asked.choices; // only the download has details
  return { ...asked, choices };
}

// Under way, the report follows the choices. Once shown, it goes when they change.
function wantedStill() {
  const request = wanted();
  const { shown } = state.reportAsked ?? {};
  return (
    request &&
    (!shown || shown === JSON.stringify(request)) && { ...request, taught: taughtLabels() }
  );
}

export const report = new Remote(
  wantedStill,
  (...given) => runJob("report", ...given),
  () => {
    if (!state.reportAsked.shown) showResults();
    update({ reportAsked: { shown: JSON.stringify(wanted()) } });
  },
);

// The texts to label, with what the model said of them. A very small file has none.
export const queues = () => report.value?.queues;

function showResults() {
  $("results").focus({ preventScroll: true });
  $("results").scrollIntoView();
}

$("see-report").onclick = () => {
  if (report.value) return showResults();
  if (report.problem) report.retry();
  update({ reportAsked: {} });
};
