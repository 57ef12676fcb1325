// The top of the file as a spreadsheet shows it, with its sheet and header row to choose.
import { $, button, element, fill } from "./dom.js";
import { state, update } from "./state.js";
import { drawStatus } from "./status.js";
import { preview, read, waysOn } from "./upload.js";
import { say } from "./words.js";

const ROWS_UNDER_THE_HEADER = 3;

const readSheet = (sheet) => update({ reading: sheet ? { sheet } : {} });

function readHeader(value) {
  read({ header: value === "none" ? false : undefined, header_row: Number(value) || undefined });
}

function table({ rows, header_rows: headers }) {
  const last = Math.max(0, ...headers);
  const shown = rows.filter(({ number }) => number !== null && number <= last);
  shown.push(...rows.slice(shown.length, shown.length + ROWS_UNDER_THE_HEADER + !last));
  return shown.map(({ number, cells }, at) => {
    const isHeader = number === null ? at === 0 : headers.includes(number);
    const pick =
      number &&
      Object.assign(
        button(String(number), () => readHeader(number), "link"),
        { title: say("use_as_header") },
      );
    const className = isHeader ? "header" : number && number < last ? "title" : "";
    return element(
      "tr",
      { className },
      pick && element("td", {}, pick),
      ...cells.map((cell) => element(isHeader ? "th" : "td", { title: cell }, cell)),
    );
  });
}

function drawSheets({ sheet, sheets }) {
  const automatic = state.reading.sheet ? say("automatic") : say("automatic_is", { name: sheet });
  $("sheet").parentNode.hidden = !sheets.length;
  fill($("sheet"), [sheets, automatic], () => [
    new Option(automatic, ""),
    ...sheets.map((name) => new Option(name, name)),
  ]);
  $("sheet").value = state.reading.sheet ?? "";
}

function drawHeaders({ rows, header_rows: [header] }) {
  const value = state.reading.header === false ? "none" : (state.reading.header_row ?? "");
  const found = header ? say("row", { number: header }) : say("no_header");
  const automatic = value ? say("automatic") : say("automatic_is", { name: found });
  const option = ({ number, cells }) =>
    new Option(
      `${say("row", { number })}: ${cells.filter(Boolean).join(" · ").slice(0, 50)}`,
      number,
    );
  $("header").parentNode.hidden = !rows[0]?.number && !value;
  fill($("header"), [rows, automatic], () => [
    new Option(automatic, ""),
    new Option(say("no_header"), "none"),
    ...rows.filter((row) => row.number).map(option),
  ]);
  $("header").value = value;
}

export function drawLayout() {
  const found = preview.value;
  // The two lists stay while they are being obeyed, or the keyboard would lose its place.
  $("layout").hidden = !found && !(preview.working && Object.keys(state.reading).length);
  if (found) {
    drawSheets(found);
    drawHeaders(found);
  }
  $("preview").parentNode.hidden = !found?.rows.length;
  fill($("preview"), [found, state.language], () => (found ? table(found) : []));
  // A preview may show what it could read and still have a problem, such as an empty sheet.
  drawStatus($("file-status"), found?.refusal ? { problem: found.refusal } : preview, { waysOn });
}

$("sheet").onchange = ({ target }) => readSheet(target.value);
$("header").onchange = ({ target }) => readHeader(target.value);
