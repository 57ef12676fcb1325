"""The page's tables as rows of cells, rounded as the page prints them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from polaridad.report import findings
from polaridad.report.figures import Figures
from polaridad.report.groups import Ranking
from polaridad.report.quotes import Quote
from polaridad.report.tallies import Tally, points
from polaridad.report.trend import Trend
from polaridad.report.wording import Wording


class Percent(int):
    """A whole percentage."""


class Sheet(NamedTuple):
    name: str
    header: list[str]
    rows: list[list[Any]]


def _percent(fraction: float) -> Percent:
    return Percent(points(fraction))


class Sheets:
    """Iterating gives those that have something to say."""

    def __init__(self, figures: Figures, say: Wording) -> None:
        self._figures, self._say = figures, say
        self._aspect, self._verdict = say.section("aspect"), say.section("verdict")

    def __iter__(self) -> Iterator[Sheet]:
        figures = self._figures
        sheets = [self._findings(), self._shares(), self._correction()]
        sheets += [*self._subjects(), self._targets()]
        for ranking in figures.rankings:
            sheets += [self._groups(ranking), self._aspects_by_group(ranking)]
        if figures.trend and figures.trend.drawn:
            sheets += [self._trend(figures.trend), self._changes(figures.trend)]
        sheets += [self._agreement(), self._examples(), self._omissions(), self._repeated()]
        return (sheet for sheet in sheets if sheet.rows)

    def _sheet(self, name: str, columns: str, rows: list[list[Any]]) -> Sheet:
        """`columns` are keys of the wording, and `tally` stands for those of `_tally`."""
        titles = self._tally_titles()
        header = [t for c in columns.split() for t in (titles if c == "tally" else [self._say(c)])]
        return Sheet(self._say(name), header, rows)

    def _label(self, label: str, section: str = "level") -> str:
        return self._say.label(label, self._figures.polar, section)

    def _tally_titles(self) -> list[str]:
        say, sides = self._say, [self._label(side, "side") for side in self._figures.sides]
        balance = [say("balance"), say("low"), say("high")] if self._figures.polar else []
        return [say("texts"), *sides, *(f"% {side}" for side in sides), *balance]

    def _tally(self, tally: Tally) -> list[Any]:
        if not tally.total:
            return [0] + [None] * (len(self._tally_titles()) - 1)
        shares = [_percent(part.value) for part in tally.shares]
        balance = tally.balance if self._figures.polar else ()
        return [int(tally.total), *tally.counts[:-1].tolist(), *shares, *balance]

    def _findings(self) -> Sheet:
        sentences = [one.sentence for one in findings.findings(self._figures, self._say)]
        for comparison in self._figures.trend.comparisons if self._figures.trend else ():
            sentences += [findings.mix_warning(comparison, x, self._say) for x in comparison.mixes]
        return self._sheet("findings", "findings", [[one] for one in dict.fromkeys(sentences)])

    def _shares(self) -> Sheet:
        rows = [
            [self._label(x.label), x.texts, Percent(x.percent), *map(_percent, x.share[1:])]
            for x in self._figures.shares
        ]
        return self._sheet("shares", "label texts percent low high", rows)

    def _correction(self) -> Sheet:
        rows: list[list[Any]] = []
        if found := self._figures.correction:
            for label, by_model, (_, *interval), percent in found.shares:
                figures = [_percent(by_model), Percent(percent), *map(_percent, interval)]
                rows.append([self._label(label), *figures])
            accuracy = map(_percent, found.accuracy)
            rows.append([self._say("accuracy"), None, *accuracy, found.checked])
        return self._sheet("correction", "label by_model corrected low high texts", rows)

    def _subjects(self) -> list[Sheet]:
        figures, read = self._figures, self._figures.read_for_opinions
        aspects = [
            [self._aspect[x.name], *counts, *(_percent(n / read) for n in counts), read]
            for x in figures.aspects
            for counts in [(x.criticised, x.praised)]
        ]
        subjects = [
            [self._aspect[aspect.name], x.name, x.criticised, x.praised, read]
            + [quote.text for quote in x.quotes]
            for aspect in figures.aspects
            for x in aspect.subjects
        ]
        subjects += [
            [self._say("any_aspect"), x.name, x.criticised, x.praised, read]
            for x in figures.most_criticised
        ]
        emotion = self._say.section("emotion")
        emotions = [[emotion[name], n, _percent(n / read), read] for name, n in figures.emotions]
        tags = [[x.name, self._label(x.side, "side"), x.on_side, x.texts] for x in figures.hashtags]
        counts_of = "criticise praise percent_criticise percent_praise"
        return [
            self._sheet("aspects", f"aspect_title {counts_of} texts_read", aspects),
            self._sheet(
                "subjects", "aspect_title subject criticise praise texts_read quote quote", subjects
            ),
            self._sheet("emotions", "emotion_title texts percent texts_read", emotions),
            self._sheet("hashtags", "hashtags label with_label texts", tags),
        ]

    def _targets(self) -> Sheet:
        rows = [
            [
                x.name,
                x.tally.total,
                *x.tally.counts[:2],
                *self._target_figures(x.tally),
                ", ".join(x.worse_than),
            ]
            for x in self._figures.targets
        ]
        columns = "target texts praise criticise percent_praise percent_criticise"
        return self._sheet("targets", f"{columns} balance low high worse_than", rows)

    @staticmethod
    def _target_figures(tally: Tally) -> list[Any]:
        if not tally.total:
            return [None] * 5
        return [*(_percent(part.value) for part in tally.shares), *tally.balance]

    def _groups(self, ranking: Ranking) -> Sheet:
        say = self._say
        rows = [
            [
                group.name or say("no_group"),
                *self._tally(group.tally),
                self._verdict[str(group.verdict)] if self._figures.polar else None,
                say("few_texts") if group.small else None,
                group.stars and round(group.stars, 1),
            ]
            for group in ranking.groups
        ]
        if ranking.folded:
            others = say("other_groups", count=say.number(ranking.folded))
            rows.append([others, *self._tally(ranking.rest)])
        sheet = self._sheet("groups", "group tally against_the_rest size mean_stars", rows)
        return sheet._replace(name=say("by", column=say.column(ranking.column)))

    def _aspects_by_group(self, ranking: Ranking) -> Sheet:
        say, names = self._say, [self._aspect[name] for name in ranking.aspects]
        rows = [
            [
                group.name or say("no_group"),
                cells[0].read,
                *(_percent(cell.texts / cell.read) for cell in cells),
                ", ".join(n for n, cell in zip(names, cells, strict=True) if cell.verdict < 0),
            ]
            for group in ranking.groups
            if names and (cells := group.complaints)
        ]
        header = [say("group"), say("texts_read"), *names, say("more_than_the_rest")]
        return Sheet(say("complaints_by", column=say.column(ranking.column)), header, rows)

    def _trend(self, trend: Trend) -> Sheet:
        say = self._say
        rows = [
            [series.name or say("all_texts"), say.period(period), *self._tally(tally)]
            for series in [trend.overall, *trend.groups]
            for period, tally in series.points
        ]
        return self._sheet("trend", "group period tally", rows)

    def _changes(self, trend: Trend) -> Sheet:
        say, rows = self._say, []
        for comparison in trend.comparisons:
            periods = [say.period(comparison.before), say.period(comparison.after)]
            for change in [comparison.overall, *comparison.groups, *comparison.aspects]:
                tallies = change.before, change.after
                if change in comparison.aspects:
                    what = [self._aspect[change.name], say("percent_criticise")]
                    values = [_percent(tally.shares[1].value) for tally in tallies]
                else:
                    what = [change.name or say("all_texts"), say("balance")]
                    values = [tally.balance.value for tally in tallies]
                sizes = [tally.total for tally in tallies]
                rows.append([*periods, *what, *values, self._verdict[str(change.verdict)], *sizes])
            rows += [
                [
                    *periods,
                    say("in_same_groups"),
                    say("balance"),
                    *mix.balances,
                    self._verdict[str(mix.verdict)],
                ]
                for mix in comparison.mixes
                if mix.balances
            ]
        columns = "earlier_period period group_or_aspect measure before after change"
        return self._sheet("changes", f"{columns} texts_before texts_after", rows)

    def _agreement(self) -> Sheet:
        say, agreement = self._say, self._figures.agreement
        if not agreement:
            return Sheet("", [], [])
        rows = [
            [
                line.name if agreement.stars else self._label(line.name),
                *line.counts,
                _percent(line.counts[line.agreeing] / sum(line.counts)),
            ]
            for line in agreement.lines
        ]
        header = [agreement.column, *map(self._label, agreement.labels), say("agreeing")]
        return Sheet(say("agreement"), header, rows)

    def _examples(self) -> Sheet:
        say, figures = self._say, self._figures
        lists: list[tuple[str, list[Quote]]] = [
            (say("disagreeing"), figures.agreement.disagreeing if figures.agreement else []),
            (say("doubtful"), figures.least_certain),
            *(
                (say("clearest", label=self._label(side, "side")), quotes)
                for side, quotes in zip(figures.sides, figures.clearest, strict=True)
            ),
        ]
        rows = [
            [kind, x.text, self._label(x.label), _percent(x.confidence), x.truth, x.group]
            for kind, quotes in lists
            for x in quotes
        ]
        return self._sheet("examples", "examples text model_says sureness file_says group", rows)

    def _omissions(self) -> Sheet:
        say, omissions = self._say, self._figures.omissions
        rows: list[list[Any]] = [[say(key), count] for key, count in omissions.accounts]
        rows += [[say.origin(*origin)] for origin in omissions.origins]
        rows += [[say.unused(*doubt)] for doubt in omissions.doubts.items()]
        if trend := self._figures.trend:
            counts = {"undated": trend.undated, "stray": trend.stray}
            rows += [[say(why, texts=say.texts(n))] for why, n in counts.items() if n]
        return self._sheet("omissions", "omissions rows", rows)

    def _repeated(self) -> Sheet:
        rows = [
            [x.text, x.times, self._label(x.label) if x.label else self._say("left_out"), x.group]
            for x in self._figures.omissions.repeated
        ]
        return self._sheet("repeated", "text times label group", rows)
