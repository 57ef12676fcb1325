"""What a reader should know first, in a few sentences. Only a verdict lets one claim a change."""

from typing import NamedTuple

from polaridad.report.aspects import VAGUE, Aspect
from polaridad.report.changes import Change, Comparison, Mix
from polaridad.report.figures import Figures
from polaridad.report.groups import Ranking
from polaridad.report.tallies import Tally
from polaridad.report.wording import Wording, clip

_FEWEST, _MOST = 3, 5
_MUCH_LEFT_OUT, _LITTLE_AGREEMENT, _CLOSE, _MINOR = 0.05, 0.75, 0.9, 0.15
_SECTIONS = ("shares", "aspects", "targets", "groups", "trend", "trust", "omissions")


class Finding(NamedTuple):
    section: str
    sentence: str
    number: int = 0
    """Which of the section's parts, where there are several."""


def findings(figures: Figures, say: Wording) -> list[Finding]:
    rankings = sorted(
        enumerate(figures.rankings), key=lambda pair: not any(g.verdict for g in pair[1].groups)
    )
    groups = [Finding("groups", _groups(one, say), at) for at, one in rankings if figures.polar]
    omissions = figures.omissions
    left_out = Finding("omissions", _left_out(figures, say))
    trust = Finding("trust", agreement_sentence(figures, say) or doubt_sentence(figures, say))
    agrees_little = figures.agreement and figures.agreement.share.value < _LITTLE_AGREEMENT
    by_importance = [
        Finding("shares", _overall(figures, say)),
        Finding("aspects", _aspects(figures, say)),
        Finding("targets", _targets(figures, say)),
        *groups[:1],
        Finding("trend", _trend(figures, say)),
        *([trust] if agrees_little else []),
        *([left_out] if omissions.left_out >= _MUCH_LEFT_OUT * omissions.read else []),
        *([] if agrees_little else [trust]),
        *groups[1:],
    ]
    chosen = [finding for finding in by_importance if finding.sentence][:_MOST]
    if len(chosen) < _FEWEST and left_out not in chosen:
        chosen.append(left_out)
    return sorted(chosen, key=lambda finding: _SECTIONS.index(finding.section))


def _overall(figures: Figures, say: Wording) -> str:
    tally, texts = figures.overall, say.texts(figures.overall.total)
    first, second = (say.percent(part.value) for part in tally.shares[:2])
    if not figures.polar:
        label = clip(figures.sides[0])
        return say("found_label", texts=texts, label=label, share=first)
    balance = say.signed(tally.balance.value)
    return say("found_overall", texts=texts, positive=first, negative=second, balance=balance)


def _aspects(figures: Figures, say: Wording) -> str:
    names = say.section("the_aspect")

    def named(aspect: Aspect, side: str) -> dict[str, str]:
        subjects = sorted(aspect.subjects, key=lambda subject: -getattr(subject, side))
        words = ", ".join(clip(one.name) for one in subjects[:3] if getattr(one, side) > 1)
        return {
            "aspect": names[aspect.name] + (f" ({words})" if words else ""),
            "share": say.percent(getattr(aspect, side) / figures.read_for_opinions),
        }

    specific = [aspect for aspect in figures.aspects if aspect.name not in VAGUE]
    # Where nearly all opinions are on one side, the leader of the other is no news.
    least = max(1, _MINOR * max((max(x.praised, x.criticised) for x in specific), default=0))
    clauses = []
    for side in ("criticised", "praised"):
        ranked = sorted(specific, key=lambda aspect: -getattr(aspect, side))
        if ranked and (most := getattr(ranked[0], side)) > least:
            close = [names[x.name] for x in ranked[1:2] if getattr(x, side) >= _CLOSE * most]
            tie = say("found_close", aspect=close[0]) if close else ""
            clauses.append(say(f"found_{side}", **named(ranked[0], side)) + tie)
    if not clauses:
        return ""
    is_sample = figures.read_for_opinions < figures.overall.total
    sample = say("in_a_sample", texts=say.texts(figures.read_for_opinions)) if is_sample else ""
    sentence = sample + "; ".join(clauses)
    return f"{sentence[0].upper()}{sentence[1:]}."


def _targets(figures: Figures, say: Wording) -> str:
    named = {target.name: target for target in figures.targets if target.tally.total}
    if not named:
        return ""
    lowest, highest = next(iter(named.values())), next(reversed(named.values()))
    key = "found_one_target" if lowest is highest else "found_targets_alike"
    if worse := [target for target in named.values() if target.worse_than]:
        key, lowest, highest = "found_target_worse", worse[0], named[worse[0].worse_than[-1]]
    return say(
        key,
        one=clip(lowest.name),
        other=clip(highest.name),
        texts=say.texts(lowest.tally.total),
        **_balances(say, lowest.tally, highest.tally),
    )


def _balances(say: Wording, first: Tally, second: Tally) -> dict[str, str]:
    return {"first": say.signed(first.balance.value), "second": say.signed(second.balance.value)}


def _groups(ranking: Ranking, say: Wording) -> str:
    groups, column = ranking.groups, say.column(ranking.column)
    worse = [group for group in groups if group.verdict < 0]
    better = [group for group in reversed(groups) if group.verdict > 0]
    if not (worse or better):
        large = [group for group in groups if not group.small]
        first, *_, last = large if len(large) > 1 else groups
        return say("found_groups_alike", column=column, **_balances(say, first.tally, last.tally))
    # Three complaints are not the news when a large group stands out as well.
    group, *others = sorted(worse or better, key=lambda group: group.small)
    everyone = sum((group.tally for group in groups), ranking.rest)
    names = ", ".join(say.group(other.name) for other in others[:2])
    if len(others) > 2:
        names += " " + say("and_more", count=len(others) - 2)
    return say(
        "found_group_worse" if worse else "found_group_better",
        column=column,
        name=say.group(group.name),
        others=say("found_also", names=names) if others else "",
        **_balances(say, group.tally, everyone - group.tally),
    )


def _trend(figures: Figures, say: Wording) -> str:
    """A warning first, then a change of the whole, then one of a part; the latest of each."""
    comparisons = figures.trend.comparisons if figures.trend else []
    sentences = [
        *(mix_warning(one, mix, say) for one in comparisons for mix in one.mixes),
        *(overall_change(one, say) for one in comparisons if one.overall.verdict),
        *(
            _part_change(one, change, change in one.aspects, say)
            for one in comparisons
            for change in sorted([*one.groups, *one.aspects], key=lambda change: change.verdict)
            if change.verdict
        ),
        *(overall_change(one, say) for one in comparisons),
    ]
    return sentences[0] if sentences else ""


def _periods(comparison: Comparison, say: Wording) -> dict[str, str]:
    return {"before": say.period(comparison.before), "after": say.period(comparison.after)}


def overall_change(comparison: Comparison, say: Wording) -> str:
    return _balance_moved(comparison, comparison.overall, say) + "."


def _balance_moved(comparison: Comparison, change: Change, say: Wording) -> str:
    return say.section("balance_moved")[str(change.verdict)].format(
        whose=say("of_group", name=clip(change.name)) if change.name else "",
        **_balances(say, change.before, change.after),
        **_periods(comparison, say),
    )


def _part_change(comparison: Comparison, change: Change, is_aspect: bool, say: Wording) -> str:
    if not is_aspect:
        return _balance_moved(comparison, change, say) + "."
    return say.section("complaints_moved")[str(change.verdict)].format(
        aspect=say.section("the_aspect")[change.name],
        first=say.percent(change.before.shares[1].value),
        second=say.percent(change.after.shares[1].value),
        **_periods(comparison, say),
    )


def mix_warning(comparison: Comparison, mix: Mix, say: Wording) -> str:
    same_groups = say("no_same_groups")
    if mix.balances:
        first, second = map(say.signed, mix.balances)
        phrase = say.section("same_groups")[str(mix.verdict)]
        same_groups = phrase.format(first=first, second=second)
    return say(
        "found_mix",
        change=_balance_moved(comparison, comparison.overall, say),
        column=say.column(mix.column),
        name=say.group(mix.group),
        first=say.percent(mix.shares[0]),
        second=say.percent(mix.shares[1]),
        same_groups=same_groups,
    )


def agreement_sentence(figures: Figures, say: Wording) -> str:
    if not (agreement := figures.agreement):
        return ""
    opposite = agreement.opposite
    return say(
        "found_stars" if agreement.stars else "found_agreement",
        column=clip(agreement.column),
        share=say.percent(agreement.share.value),
        texts=say.texts(agreement.texts),
        opposite="" if opposite is None else say("found_opposite", share=say.percent(opposite)),
    )


def doubt_sentence(figures: Figures, say: Wording) -> str:
    return say("found_doubts", share=say.percent(figures.doubtful / figures.overall.total))


def _left_out(figures: Figures, say: Wording) -> str:
    omissions = figures.omissions
    reasons = {"found_non_answers": omissions.non_answers, "found_foreign": omissions.foreign}
    return say(
        "found_left_out" if omissions.left_out else "found_none_left_out",
        share=say.percent(omissions.left_out / omissions.read),
        texts=say.texts(omissions.read),
        reasons=", ".join(say(key, count=say.number(n)) for key, n in reasons.items() if n),
    )
