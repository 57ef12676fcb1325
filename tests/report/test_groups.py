from polaridad.report.groups import MOST_GROUPS


def test_groups_are_ranked_and_only_sure_differences_are_claimed(figures_of, texts, said):
    columns = {
        "texto": texts(50, 50) + texts(10, 90) + texts(90, 10) + texts(1, 2),
        "marca": ["B"] * 100 + ["Árbol"] * 99 + [" árbol"] + ["C"] * 100 + [None] * 3,
    }
    figures = figures_of(columns, by=["marca"])
    assert [
        (group.name, group.tally.balance.value, group.verdict, group.small)
        for group in figures.rankings[0].groups
    ] == [("Árbol", -80, -1, False), ("", -34, 0, True), ("B", 0, 0, False), ("C", 80, 1, False)]
    assert said(figures)["groups"] == (
        "By marca, “Árbol” does worse than the rest, with a balance of −80 against +38."
    )


def test_close_groups_cannot_be_told_apart(figures_of, texts, said):
    columns = {"texto": texts(22, 18) + texts(18, 22), "marca": ["a"] * 40 + ["b"] * 40}
    assert said(figures_of(columns, by=["marca"]))["groups"] == (
        "By marca, the groups’ balances cannot be told apart: figures such as −10 and +10 may "
        "differ by chance."
    )


def test_the_worst_are_never_folded(figures_of, texts):
    names = [f"g{n}" for n in range(200) for _ in range(20)] + ["small"] * 12 + ["lone"]
    (ranking,) = figures_of(
        {"texto": texts(15, 5) * 200 + texts(1, 12), "g": names}, by=["g"]
    ).rankings
    assert [group.name for group in ranking.groups[:2]] == ["lone", "small"]
    assert (len(ranking.groups), ranking.folded) == (MOST_GROUPS, 202 - MOST_GROUPS)
    assert sum(group.tally.total for group in ranking.groups) + ranking.rest.total == len(names)


def test_a_column_with_one_group_is_left_out(figures_of, texts):
    assert figures_of({"texto": texts(2, 1), "g": ["a"] * 3}, by=["g"]).rankings == []


def test_each_column_has_a_ranking_with_stars_and_complaints(banks):
    by_bank, by_zone = banks.rankings
    worst, *_, best = by_bank.groups
    assert (worst.name, worst.verdict) == ("Banco Almendro", -1)
    assert (best.name, best.verdict, round(best.stars, 1)) == ("Prestaluna", 1, 4.6)
    assert not any(group.verdict for group in by_zone.groups)
    app = by_bank.aspects.index("app")
    complaints = {g.name: g.complaints[app].texts for g in by_bank.groups if g.complaints}
    assert max(complaints, key=complaints.get) == "Zenda"
    assert "Cooperativa Olmo" not in complaints
