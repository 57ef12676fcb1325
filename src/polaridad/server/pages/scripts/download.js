// The user's file with the model's answers, and their own labels, added.
import { runJob } from "./connection.js";
import { $, element, fill, save } from "./dom.js";
import { taughtLabels } from "./lesson.js";
import { Remote } from "./remote.js";
import { skippedNotice } from "./results.js";
import { state, update } from "./state.js";
import { drawStatus } from "./status.js";
import { fileStem, order, waysOn } from "./upload.js";
import { say } from "./words.js";

const download = new Remote(
  () => state.download && order() && { ...order(), ...state.download, taught: taughtLabels() },
  (...given) => runJob("labelled", ...given),
  ({ attachment, extension, ...about }) => {
    const name = `${fileStem()}-${say("labelled_file")}.${extension}`;
    save(attachment, name);
    update({ download: null, downloaded: { name, ...about } });
  },
);

function receipt({ name, skipped, renamed, values_only: valuesOnly, labels }) {
  const lines = [
    say("downloaded", { name }),
    renamed && say("renamed"),
    valuesOnly && say("values_only"),
    labels && say("with_labels", { count: labels }),
  ];
  return [element("p", {}, lines.filter(Boolean).join(" ")), skippedNotice(skipped)];
}

export function drawDownload() {
  drawStatus($("download-status"), download, {
    title: say("the_download"),
    waysOn,
    cancel: () => update({ download: null }),
  });
  fill($("downloaded"), [state.downloaded, state.language], () =>
    state.downloaded ? receipt(state.downloaded) : [],
  );
}

$("download").onclick = () => {
  if (download.problem) download.retry();
  update({ download: { labels: state.labels }, downloaded: null });
};
