// Users' text enters the page only through textContent, or inside a report that the server escaped.
const $ = (id) => document.getElementById(id);
const { words, levels, longest, largest } = JSON.parse(document.querySelector("main").dataset.settings);
const lang = document.documentElement.lang;
const form = $("choices");
let token = "";

function element(tag, textContent, className = "") {
  return Object.assign(document.createElement(tag), { textContent, className });
}

async function post(path, body, signal) {
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { method: "POST", body, headers, signal }).catch(() => {
    throw new Error(words.offline);
  });
  if (response.ok) return response;
  throw new Error(response.status === 401 ? words.bad_token : (await response.json()).detail);
}

// Runs one task at a time: a new one cancels the last, and failures show in the status line.
function tasks(status, meanwhile = "") {
  let running;
  return async (task) => {
    running?.abort();
    const { signal } = (running = new AbortController());
    const tell = (textContent, kind) => Object.assign(status, { textContent, className: `status ${kind}` });
    tell(meanwhile, "busy");
    try {
      const outcome = await task(signal);
      if (!signal.aborted) tell(outcome ?? "", "");
    } catch (error) {
      if (!signal.aborted) tell(words.failed + error.message, "notice");
    }
  };
}

const unlocking = tasks($("lock-status"));
$("lock").onsubmit = (event) => {
  event.preventDefault();
  unlocking(async (signal) => {
    token = $("token").value.trim();
    await post("predict", '{"texts": []}', signal);
    [$("lock").hidden, $("tools").hidden] = [true, false];
    $("text").focus();
  });
};

// One text

const typing = tasks($("text-status"));

function showResult(result) {
  $("verdict").hidden = $("why").hidden = !result;
  $("waiting").hidden = !!result;
  if (!result) return;
  const { polarity, confidence, score, shades } = result;
  const polar = score !== null;
  $("polarity").textContent = polar ? levels[polarity] : polarity;
  $("polarity").className = polar ? `chip ${polarity.toLowerCase().replace("+", "-strong")}` : "";
  const percent = Math.min(confidence, 0.99).toLocaleString(lang, { style: "percent" });
  $("confidence").textContent = (confidence > 0.995 ? ">" : "") + percent;
  const digits = { signDisplay: "exceptZero", minimumFractionDigits: 2, maximumFractionDigits: 2 };
  $("score").textContent = score?.toLocaleString(lang, digits).replace("-", "−");
  $("needle").style.left = `${50 + 50 * score}%`;
  $("shaded").replaceChildren(...shades.map(([piece, shade]) => (shade ? element("mark", piece, `s${shade}`) : piece)));
}

$("text").oninput = () =>
  typing(async (signal) => {
    const text = $("text").value;
    if (!text.trim() || text.length > longest) showResult(null);
    if (text.length > longest) throw new Error(words.too_long);
    await new Promise((resolve) => setTimeout(resolve, 120));
    if (!text.trim()) return;
    const response = await post("explain", JSON.stringify({ texts: [text] }), signal);
    showResult((await response.json()).results[0]);
  });

for (const sample of document.querySelectorAll(".samples button")) {
  sample.onclick = () => {
    $("text").value = sample.textContent;
    $("text").oninput();
  };
}

// A file. The server keeps nothing, so each request sends it again.

const uploading = tasks($("file-status"), words.working);
let file, report;

function send(job, fields, signal) {
  if (!fields.sheet) delete fields.sheet;
  return post(`files/${job}?${new URLSearchParams({ ...fields, name: file.name, lang })}`, file, signal);
}

function offer(name, blank, choices, chosen) {
  form.elements[name].replaceChildren(new Option(blank, ""), ...choices.map((choice) => new Option(choice, choice)));
  form.elements[name].value = chosen ?? "";
}

function showReport(html) {
  report = html;
  $("save").hidden = !html;
  $("report").innerHTML = html.slice(html.indexOf("<article"), html.indexOf("</main>"));
}

async function readColumns(sheet, signal) {
  showReport("");
  if (file.size > largest) throw new Error(words.too_big);
  const found = await (await send("columns", { sheet }, signal)).json();
  offer("sheet", words.automatic, found.sheets, found.sheet);
  form.elements.sheet.parentNode.hidden = found.sheets.length < 2;
  offer("text", words.pick, found.columns, found.text);
  for (const name of ["date", "by", "label"]) offer(name, words.no_column, found.columns, found[name]);
  form.elements.order.value = "";
  $("preview").replaceChildren();
  for (const [at, cells] of [found.columns, ...found.rows].entries()) {
    $("preview").insertRow().append(...cells.map((cell) => element(at ? "td" : "th", cell)));
  }
  form.hidden = false;
}

function take(chosen) {
  if (!chosen) return;
  file = chosen;
  form.hidden = true;
  $("file-name").textContent = file.name;
  $("drop").classList.add("filled");
  uploading((signal) => readColumns("", signal));
}

function save(blob, suffix) {
  const download = `${file.name.replace(/\.\w+(\.gz)?$/i, "")}-${suffix}`;
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

$("file").onchange = ({ target }) => {
  take(target.files[0]);
  target.value = ""; // so that the same file, once mended, can be chosen again
};
document.ondragover = document.ondragleave = document.ondrop = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  $("drop").classList.toggle("over", event.type === "dragover");
  if (event.type === "drop" && !$("tools").hidden) take(event.dataTransfer.files[0]);
};
form.elements.sheet.onchange = ({ target }) => uploading((signal) => readColumns(target.value, signal));
$("save").onclick = () => save(new Blob([report], { type: "text/html" }), `${words.report}.html`);

form.onsubmit = (event) => {
  event.preventDefault();
  const job = event.submitter.value;
  uploading(async (signal) => {
    if (job === "report") showReport("");
    const response = await send(job, Object.fromEntries(new FormData(form)), signal);
    if (job === "labelled") {
      const [extension] = response.headers.get("Content-Disposition").match(/\.\w+/);
      save(await response.blob(), words.labelled + extension);
      return words.saved;
    }
    showReport(await response.text());
    $("report").focus({ preventScroll: true });
    $("report").scrollIntoView();
    return words.ready;
  });
};
