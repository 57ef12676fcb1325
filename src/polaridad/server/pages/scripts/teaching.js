// The card from which the user checks the model and teaches it.
import { check } from "./check.js";
import { $, element, fill, write } from "./dom.js";
import { current, startLabelling, unlabelled } from "./labelling.js";
import { countKept, forgetLabels, ownLabels, storageFailed } from "./labels.js";
import { learn, lesson, modelFile, taughtLabels } from "./lesson.js";
import { queues, report } from "./report.js";
import { settings, state, update } from "./state.js";
import { drawStatus } from "./status.js";
import { waysOn } from "./upload.js";
import { say } from "./words.js";

function drawStep(pick) {
  const count = ownLabels(pick).length;
  write($(`${pick}-start`), say(count ? `${pick}_go_on` : `${pick}_start`));
  $(`${pick}-start`).hidden = !unlabelled(pick).length;
  const missing = pick === "random" ? settings.fewest_checked - count : 0;
  write(
    $(`${pick}-count`),
    count
      ? `${say("labelled_count", { count })} ${missing > 0 ? say("label_more", { missing }) : ""}`
      : "",
  );
}

function outcome({ helped, ...counts }) {
  return [
    element("b", {}, say(helped ? "helped" : "did_not_help")),
    ` ${say("lesson_figures", counts)}`,
  ];
}

function drawLesson() {
  const isOfTheseLabels = JSON.stringify(state.lesson?.labels) === JSON.stringify(state.labels);
  const shown = isOfTheseLabels && lesson.value;
  fill($("lesson"), [shown, state.language], () => (shown ? outcome(shown) : []));
  $("retrain").hidden = !queues() || !ownLabels("chosen").length;
  $("taught").hidden = !taughtLabels();
  drawStatus($("lesson-status"), isOfTheseLabels || lesson.working ? lesson : {}, {
    waysOn,
    cancel: () => update({ lesson: null }),
  });
  drawStatus($("model-status"), modelFile, { waysOn, cancel: () => update({ modelAsked: false }) });
}

export function drawTeaching() {
  const offered = !!queues();
  // What the lesson did stays in view while the report is redone.
  $("own").hidden = !offered && !(report.working && taughtLabels());
  $("own-overview").hidden = !!current();
  $("steps").hidden = !offered;
  if (offered) ["random", "chosen"].forEach(drawStep);
  const section = check.value?.sections[state.language];
  fill($("checked"), [section], () => [
    section && element("template", { innerHTML: section }).content,
  ]);
  drawStatus($("check-status"), check);
  drawLesson();
  $("kept").hidden = !countKept();
  write($("kept-count"), say(storageFailed ? "not_kept" : "kept", { count: countKept() }));
  $("confirm-forget").hidden = !state.forgetting;
}

for (const pick of ["random", "chosen"]) $(`${pick}-start`).onclick = () => startLabelling(pick);
$("retrain").onclick = () => {
  if (lesson.problem) lesson.retry();
  learn();
};
$("get-model").onclick = () => update({ modelAsked: true });
$("untaught").onclick = () => update({ taught: null, lesson: null, modelAsked: false });
$("forget").onclick = () => update({ forgetting: !state.forgetting });
$("confirm-forget").onclick = () => {
  forgetLabels();
  update({ forgetting: false, labelling: null, taught: null, lesson: null });
};
