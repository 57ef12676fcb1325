import json
from pathlib import Path

import pytest

from polaridad import PolaridadError


def write_run(name, labels):
    Path(name).write_text("".join(f"{n}\t{label}\n" for n, label in enumerate(labels)))


@pytest.mark.parametrize(
    ("mistakes", "better", "verdict"),
    [(20, "second", "b.run is significantly better"), (2, None, "Neither")],
)
def test_only_a_large_lead_is_significant(command, mistakes, better, verdict):
    gold = ["P", "N"] * 50
    write_run("gold.qrel", gold)
    write_run("a.run", gold[1 : mistakes + 1] + gold[mistakes:])
    write_run("b.run", gold)
    arguments = "compare", "--qrel", "gold.qrel", "--predictions", "a.run", "--predictions", "b.run"

    figures = json.loads(command(*arguments, "--json").stdout)

    assert (figures["better"], figures["significant"]) == (better, bool(better))
    assert figures["accuracy"]["difference"] == pytest.approx(-mistakes / 100)
    assert (figures["only_first_right"], figures["only_second_right"]) == (0, mistakes)
    assert verdict in command(*arguments).stdout


def test_models_meet_at_the_levels_that_both_have(command, labelled):
    command("train", "-i", labelled, "-o", "three.model")
    Path("six.csv").write_text("text,label\nMe encanta,P+\nPésimo,N+\nSon las tres,NONE\n", "utf-8")
    figures = json.loads(
        command("compare", "fast", "three.model", "-i", "six.csv", "--json").stdout
    )
    assert (figures["first"], figures["levels"], figures["rows"]) == ("fast", 3, 3)


def test_recipes_are_compared_on_the_same_folds(command, labelled):
    done = command("compare", "paper", "fast", "--cv", 3, "-i", labelled)
    assert "fast (3-fold) is significantly better than paper (3-fold)" in done.stdout


def test_it_needs_two(command, labelled):
    with pytest.raises(PolaridadError, match="two things to compare, not 1"):
        command("compare", "fast", "-i", labelled)
