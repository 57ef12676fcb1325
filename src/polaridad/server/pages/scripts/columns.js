// Choosing which column is which.
import { $, element, fill, write } from "./dom.js";
import { taughtLabels } from "./lesson.js";
import { settings, state } from "./state.js";
import { choose, chosen, preview } from "./upload.js";
import { labelName, say } from "./words.js";

const LONGEST_NAME = 44;
const form = $("choices");

// Survey questions often differ only at the end or in the middle, so their place is shown too.
function shortened(name, place) {
  return name.length > LONGEST_NAME
    ? `${place + 1}. ${name.slice(0, 16)}…${name.slice(-24)}`
    : name;
}

function checkbox(value) {
  return element(
    "label",
    {},
    element("input", { type: "checkbox", value }),
    element("span", {}, value),
  );
}

export function drawColumns() {
  const { columns, likely_texts: likely } = preview.value ?? {};
  form.hidden = !columns;
  if (!columns) return;
  const choices = chosen();
  fill($("texts"), [columns], () => [...new Set([...likely, ...columns])].map(checkbox));
  for (const box of $("texts").querySelectorAll("input"))
    box.checked = choices.texts.includes(box.value);
  for (const name of ["date", "by", "label"]) {
    const options = () =>
      columns.map((column, place) =>
        Object.assign(new Option(shortened(column, place), column), { title: column }),
      );
    fill(form.elements[name], [columns, state.language], () => [
      new Option(say("no_column"), ""),
      ...options(),
    ]);
    form.elements[name].value = choices[name] ?? "";
  }
  form.elements.order.value = choices.order ?? "";
  form.elements.order.parentNode.hidden = !choices.date;

  // A taught model has the labels that it was taught.
  const levels = taughtLabels() ? 3 : (choices.levels ?? settings.levels[0]);
  Object.assign(form.elements.levels, { value: levels, disabled: !!taughtLabels() });
  form.elements.details.checked = !!choices.details;
  const codes = settings.schemes[levels]?.map((label) => `${label} ${labelName(label)}`).join(", ");
  write($("codes"), say(codes ? "codes_note" : "own_codes_note", { codes }));

  $("no-texts").hidden = choices.texts.length > 0;
  $("see-report").disabled = $("download").disabled = !choices.texts.length;
}

form.onchange = ({ target: { name, value, checked } }) => {
  const texts = [...$("texts").querySelectorAll(":checked")].map((box) => box.value);
  choose(name ? { [name]: { levels: Number(value), details: checked }[name] ?? value } : { texts });
};
form.onsubmit = (event) => event.preventDefault();
