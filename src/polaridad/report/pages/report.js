// Where the report holds several languages, show the browser's, and let the reader switch.
const reports = [...document.querySelectorAll(".report")];

function show(wanted) {
  for (const report of reports) report.hidden = report !== wanted;
  document.documentElement.lang = wanted.lang;
}

const inLanguage = (tag) => reports.find((report) => tag.startsWith(report.lang));
show(navigator.languages.map(inLanguage).find(Boolean) ?? reports[0]);
for (const button of document.querySelectorAll(".switch")) {
  button.hidden = false;
  button.onclick = () => {
    show(inLanguage(button.lang));
    inLanguage(button.lang).querySelector(".switch").focus();
  };
}
