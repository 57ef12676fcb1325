// Showing and saving the report.
import { check } from "./check.js";
import { $, element, fill, save } from "./dom.js";
import { report } from "./report.js";
import { state, update } from "./state.js";
import { brokenRow, drawStatus } from "./status.js";
import { fileStem, waysOn } from "./upload.js";
import { say } from "./words.js";

// The server's page, which holds both languages, with the check as it stands now.
function wholeReport() {
  const slots = /<!-- correction (\w+) -->.*?<!-- end correction -->/gs;
  return report.value.page.replace(slots, (_, language) => check.value?.sections[language] ?? "");
}

function article() {
  const page = wholeReport();
  const holder = element("template", {
    innerHTML: page.slice(page.indexOf("<main"), page.lastIndexOf("</main>")),
  });
  return Object.assign(holder.content.querySelector(`article[lang=${state.language}]`), {
    hidden: false,
  });
}

export function skippedNotice({ count, rows }) {
  const listed = rows.flatMap((row) => [element("p", {}, say("row", row)), brokenRow(row)]);
  return (
    count > 0 &&
    element(
      "details",
      { className: "notice" },
      element("summary", {}, say("skipped", { count })),
      ...listed,
    )
  );
}

export function drawResults() {
  const { skipped } = report.value ?? {};
  drawStatus($("report-status"), report, {
    title: say("the_report"),
    waysOn,
    cancel: () => update({ reportAsked: null }),
  });
  $("save").hidden = !report.value;
  $("save").disabled = check.working || !!check.problem;
  fill($("skipped"), [skipped, state.language], () => [skipped && skippedNotice(skipped)]);
  fill($("report"), [report.value, check.value, state.language], () => [report.value && article()]);
}

$("save").onclick = () => {
  save(
    new Blob([wholeReport()], { type: "text/html" }),
    `${fileStem()}-${say("report_file")}.html`,
  );
};
