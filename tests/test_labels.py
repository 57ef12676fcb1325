import pytest

from polaridad.labels import finest_levels, parse_polarity


@pytest.mark.parametrize(
    ("spelling", "level"),
    [
        ("Muy_Positivo", "P+"),
        (" NEG ", "N"),
        ("Neutro", "NEU"),
        ("sin opinión", "NONE"),
        ("5", None),
    ],
)
def test_spellings(spelling, level):
    assert parse_polarity(spelling) == level


def test_the_finest_levels_are_the_fewest_that_fit():
    assert [finest_levels(found) for found in (["P", "N"], ["P", "NONE"], ["N+"])] == [3, 4, 6]
