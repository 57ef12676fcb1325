// The file that the user chose, how it is read, and what to do when it cannot be.
import { Problem, runJob } from "./connection.js";
import { $, button, write } from "./dom.js";
import { Remote } from "./remote.js";
import { settings, state, update } from "./state.js";
import { say } from "./words.js";

const ENCODINGS = { Windows: "cp1252", Mac: "mac-roman", "MS-DOS": "cp850", "UTF-16": "utf-16le" };
let filesChosen = 0;

export const preview = new Remote(
  () => state.file && { file: state.file, reading: state.reading },
  (order, ...rest) => {
    const { megabytes } = settings;
    if (order.file.content.size >= megabytes * 1e6) throw new Problem("TooLarge", { megabytes });
    return runJob("preview", order, ...rest);
  },
);

// The user's choices where the file has such columns, and the server's guesses for the rest.
export function chosen() {
  const { columns, guess } = preview.value;
  const fits = ([name, value]) =>
    !(name in guess) || [value].flat().every((column) => !column || columns.includes(column));
  return { ...guess, ...Object.fromEntries(Object.entries(state.choices).filter(fits)) };
}

// What every job on the file is told, once there is a text column to work on.
export function order() {
  const choices = preview.value?.columns && chosen();
  return (
    choices?.texts.length > 0 && {
      file: state.file,
      reading: { ...state.reading, ...preview.value.reading },
      choices,
    }
  );
}

export const read = (changes) => update({ reading: { ...state.reading, ...changes } });
export const choose = (changes) => update({ choices: { ...state.choices, ...changes } });

export function waysOn({ type, fields }) {
  const way = (phrase, act, changes) => button(say(phrase), () => act(changes));
  const encodings = Object.entries(ENCODINGS).map(([name, encoding]) =>
    button(say("read_as", { name }), () => read({ encoding })),
  );
  const another = (phrase) => [button(say(phrase), () => $("file").click())];
  switch (type) {
    case "BrokenRow":
      return [
        way("skip_broken", read, { skip_broken: true }),
        ...(fields.cause === "bytes" ? encodings : []),
      ];
    case "UnknownEncoding":
      return encodings;
    case "AmbiguousHeader":
      return [way("is_header", read, { header: true }), way("is_text", read, { header: false })];
    case "AmbiguousQuotes":
      return [
        way("quotes_enclose", read, { quotes: true }),
        way("quotes_are_text", read, { quotes: false }),
      ];
    case "UnclearDates":
      return [
        way("day_first", choose, { order: "dmy" }),
        way("month_first", choose, { order: "mdy" }),
        way("year_first", choose, { order: "ymd" }),
        way("without_date", choose, { date: "" }),
      ];
    case "Problem":
      return (
        {
          no_dates: [way("without_date", choose, { date: "" })],
          other_labels: [way("without_labels", choose, { label: "" })],
        }[fields.key] ?? []
      );
    case "FileChanged":
      return another("choose_again");
    default:
      return fields && ("file" in fields || type === "TooLarge") ? another("choose_other") : [];
  }
}

function take(content) {
  if (!content) return;
  // The same file, mended, keeps its choices and goes on with what was asked.
  const afresh = { reading: {}, choices: {}, reportAsked: null, download: null };
  const file = { content, number: ++filesChosen };
  update({
    ...(content.name !== state.file?.content.name && afresh),
    file,
    downloaded: null,
    labelling: null,
    modelAsked: false,
  });
}

export function drawUpload() {
  $("drop").classList.toggle("filled", !!state.file);
  $("drop").classList.toggle("over", state.dragging);
  write($("file-name"), state.file?.content.name ?? say("drop"));
}

export const fileStem = () => state.file.content.name.replace(/\.\w+(\.gz)?$/i, "");

$("file").onchange = ({ target }) => {
  take(target.files[0]);
  target.value = ""; // so that the same file, once mended, can be chosen again
};
document.ondragover =
  document.ondragleave =
  document.ondrop =
    (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      update({ dragging: event.type === "dragover" });
      if (event.type === "drop") take(event.dataTransfer.files[0]);
    };
