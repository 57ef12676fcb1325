// Showing and saving the report.
import { check } from "./check.js";
import { $, button, element, fill, save } from "./dom.js";
import { question, report } from "./report.js";
import { state, update } from "./state.js";
import { brokenRow, drawStatus } from "./status.js";
import { fileStem, waysOn } from "./upload.js";
import { say } from "./words.js";

// The server's page, which holds both languages, with the check as it stands now.
function wholeReport() {
  const { page } = question();
  const slots = /<!-- checked (\w+) -->.*?<!-- end checked -->/gs;
  return page.replace(slots, (_, language) => check.value?.sections[language] ?? "");
}

function article() {
  const page = wholeReport();
  const holder = element("template", { innerHTML: page.slice(page.indexOf("<main"), page.lastIndexOf("</main>")) });
  return Object.assign(holder.content.querySelector(`article[lang=${state.language}]`), { hidden: false });
}

export function skippedNotice({ count, rows }) {
  const listed = rows.flatMap((row) => [element("p", {}, say("row", row)), brokenRow(row)]);
  return count > 0 && element("details", { className: "notice" }, element("summary", {}, say("skipped", { count })), ...listed);
}

export function drawResults() {
  const { questions = [], skipped } = report.value ?? {};
  drawStatus($("report-status"), report, { title: say("the_report"), waysOn, cancel: () => update({ reportAsked: null }) });
  $("save").hidden = !report.value;
  $("save").disabled = check.working || !!check.problem;
  $("questions").hidden = questions.length < 2;
  fill($("questions"), [report.value], () => questions.map(({ column }, at) => button(column, () => update({ question: at, labelling: null }))));
  for (const [at, tab] of [...$("questions").children].entries()) tab.ariaPressed = questions[at] === question();
  fill($("skipped"), [skipped, state.language], () => [skipped && skippedNotice(skipped)]);
  fill($("report"), [question(), check.value, state.language], () => [question() && article()]);
}

$("save").onclick = () => {
  const { questions } = report.value;
  const which = questions.length > 1 ? `-${questions.indexOf(question()) + 1}` : "";
  save(new Blob([wholeReport()], { type: "text/html" }), `${fileStem()}-${say("report_file")}${which}.html`);
};
