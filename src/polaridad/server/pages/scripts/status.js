// How a request is going: its progress, or its problem and the ways on.
import { $, button, element, fill, write } from "./dom.js";
import { state } from "./state.js";
import { filled, phrases, say } from "./words.js";

const WORTH_A_RETRY = [
  "Unreachable",
  "BadGateway",
  "Stalled",
  "NoRoom",
  "WorkerLost",
  "Internal",
  "OtherSite",
];
const KINDS_OF_FILE = {
  picture: /^(png|jpe?g|jfif|gif|webp|bmp|tiff?|heic|avif)$/,
  markup: /^(html|xml)$/,
};

function wording({ type, fields = {} }) {
  const { problems } = phrases();
  const kindOfFile = Object.keys(KINDS_OF_FILE).find((kind) =>
    KINDS_OF_FILE[kind].test(fields.extension),
  );
  const variant = kindOfFile ?? fields.extension ?? fields.cause ?? fields.kind ?? fields.key;
  const phrase = problems[`${type}_${variant}`] ?? problems[type];
  return phrase && filled(phrase, fields);
}

export function brokenRow(row) {
  return element("code", { className: "row" }, row.content);
}

function notice(problem, waysOn) {
  const known = wording(problem);
  const technical = element(
    "details",
    {},
    element("summary", {}, say("detail")),
    element("p", { lang: "en" }, problem.detail ?? problem.message),
  );
  return element(
    "div",
    { className: "notice", role: "alert" },
    element("p", {}, known ?? phrases().problems.Unknown),
    problem.fields?.content && brokenRow(problem.fields),
    (!known || problem.type === "FileError") && technical,
    waysOn.length > 0 && element("p", { className: "actions" }, ...waysOn),
  );
}

function working(title, cancel) {
  const line = element(
    "p",
    { className: "working" },
    title && element("b", {}, title),
    element("span"),
    element("progress"),
  );
  if (cancel) line.append(button(say("cancel"), cancel, "link"));
  return line;
}

function drawNews(line, { stage = "working", done, total, seconds_left: left } = {}) {
  const bar = line.querySelector("progress");
  if (total) bar.value = done / total;
  else bar.removeAttribute("value");
  const eta = left > 90 ? ` · ${say("minutes_left", { minutes: Math.round(left / 60) })}` : "";
  write(
    line.querySelector("span"),
    state.outage
      ? say("waiting_for_server")
      : filled(phrases().stage[stage], { done, total }) + eta,
  );
}

// `waysOn` gives buttons for a problem.
export function drawStatus(node, remote, { title, cancel, waysOn = () => [] } = {}) {
  const { problem } = remote;
  fill(node, [remote.working, problem, state.language], () => {
    if (!problem) return [remote.working && working(title, cancel)];
    const ways = waysOn(problem);
    if (WORTH_A_RETRY.includes(problem.type)) ways.push(button(say("retry"), () => remote.retry()));
    queueMicrotask(() => node.scrollIntoView({ block: "nearest" }));
    return [notice(problem, ways)];
  });
  if (remote.working) drawNews(node.firstChild, remote.news ?? undefined);
}

export function drawOutage() {
  $("outage").hidden = !state.outage;
  write($("outage"), state.outage ? `${wording(state.outage)} ${say("will_recover")}` : "");
}
