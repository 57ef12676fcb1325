// Requests that outlast a server that stops, freezes or changes its token.
import { state, until, update } from "./state.js";

const ATTEMPTS = 3;
const SECONDS_BETWEEN_PINGS = 1.5;
const SECONDS_FOR_A_PING = 4;
const SECONDS_FOR_AN_ANSWER = 60;
const MAY_PASS = ["Unreachable", "BadGateway", "NoRoom", "Stalled"];

// The page words a problem from its type and fields. `detail` is the server's English.
export class Problem extends Error {
  constructor(type, fields = {}, detail = "") {
    super(detail);
    Object.assign(this, { type, fields, detail });
  }
}

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
const asProblem = (error) => (error instanceof Problem ? error : new Problem("Unreachable"));
const refused = ({ type, fields, detail }) => new Problem(type, fields, detail);

// Whatever is not our JSON comes from something in between, such as a proxy.
function fromGateway({ status }) {
  return new Problem(status === 413 ? "GatewayLimit" : "BadGateway", { status: String(status) });
}

async function jsonOf(response) {
  const isOurs = response.headers.get("Content-Type") === "application/json";
  const content = isOurs ? await response.json() : null;
  if (content && response.ok) return content;
  throw content?.type ? refused(content) : fromGateway(response);
}

async function ping() {
  try {
    await jsonOf(await fetch("health", { signal: AbortSignal.timeout(SECONDS_FOR_A_PING * 1000) }));
    if (state.outage) update({ outage: null });
  } catch (error) {
    update({ outage: asProblem(error) });
  }
}

// Only a ping tells a frozen server from one that is busy with a long request.
const pendingSince = new Set();
(async function watch() {
  for (;;) {
    await pause(SECONDS_BETWEEN_PINGS);
    if (state.outage || [...pendingSince].some((start) => new Date() - start > 1000)) await ping();
  }
})();

async function persist(signal, attempt) {
  for (let failures = 0; ;) {
    await until(() => !state.locked);
    const start = new Date();
    pendingSince.add(start);
    try {
      signal.throwIfAborted();
      return await attempt();
    } catch (error) {
      signal.throwIfAborted();
      const problem = asProblem(error);
      if (problem.type === "WrongToken") {
        update({ locked: true });
        continue;
      }
      if (!MAY_PASS.includes(problem.type) || ++failures === ATTEMPTS) throw problem;
      await ping();
      await (state.outage ? until(() => !state.outage) : pause(failures));
    } finally {
      pendingSince.delete(start);
    }
  }
}

function post(path, body, signal, token = state.token) {
  return fetch(path, {
    method: "POST",
    body,
    signal,
    headers: token ? { Authorization: `Bearer ${token}` } : {},
  });
}

async function askOnce(path, request, signal, token) {
  const patient = AbortSignal.any([signal, AbortSignal.timeout(SECONDS_FOR_AN_ANSWER * 1000)]);
  return jsonOf(await post(path, JSON.stringify(request), patient, token));
}

export const ask = (path, request, signal) => persist(signal, () => askOnce(path, request, signal));

export function tryToken(token, signal) {
  return askOnce("predict", { texts: [] }, signal, token).catch((error) =>
    Promise.reject(asProblem(error)),
  );
}

// The server keeps nothing, so each job sends the file again, after a line that says what to do.
export function runJob(job, { file, ...order }, signal, onNews) {
  const body = new Blob([
    JSON.stringify({ ...order, name: file.content.name }),
    "\n",
    file.content,
  ]);
  return persist(signal, async () => {
    // A browser refuses to read a file that has changed since it was chosen.
    await file.content
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => Promise.reject(new Problem("FileChanged")));
    onNews({ stage: "sending" });
    const response = await post(`files/${job}`, body, signal);
    if (response.headers.get("Content-Type") !== "application/octet-stream") await jsonOf(response);
    return outcomeOf(response.body.getReader(), onNews);
  });
}

// Lines of JSON up to one with the result, then the bytes of any file that the job made.
async function outcomeOf(reader, onNews) {
  let pieces = [];
  let result;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    let bytes = read.value;
    for (let end; !result && (end = bytes.indexOf("\n".charCodeAt())) >= 0;) {
      const line = JSON.parse(await new Blob([...pieces, bytes.subarray(0, end)]).text());
      [pieces, bytes] = [[], bytes.subarray(end + 1)];
      if (line.refusal) throw refused(line.refusal);
      if (line.stage) onNews(line);
      result = line.result;
    }
    pieces.push(bytes);
  }
  const attachment = new Blob(pieces);
  if (attachment.size !== result?.size) throw new Problem("Unreachable");
  return { ...result, attachment };
}
