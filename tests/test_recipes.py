import pytest

from polaridad import PolaridadError
from polaridad.recipes import FAST, PAPER, RECIPES, Recipe, get_recipe


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_survives_toml(name, tmp_path):
    RECIPES[name].save(tmp_path / "recipe.toml")
    assert get_recipe(tmp_path / "recipe.toml") == RECIPES[name]


def test_a_file_need_only_name_what_it_changes(tmp_path):
    (tmp_path / "r.toml").write_text('base = "paper"\nc = 2\n[steps]\nphonetics = false\n')
    assert get_recipe(tmp_path / "r.toml") == PAPER.replace(c=2, phonetics=False)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("c = -1", "above zero"),
        ('c = "much"', "c must be"),
        ("colour = 1", "colour"),
        ("[steps]\nfonetica = true", "fonetica"),
        ('[[blocks]]\nrepresentation = "bert"', "one of"),
        ('base = "slow"', "slow"),
        ("c = ", "r.toml"),
    ],
)
def test_a_wrong_file_names_its_fault(text, cause, tmp_path):
    (tmp_path / "r.toml").write_text(text)
    with pytest.raises(PolaridadError, match=cause):
        get_recipe(tmp_path / "r.toml")


def test_recipes_cannot_be_changed():
    with pytest.raises(AttributeError):
        FAST.steps.negation = False


def test_a_step_that_came_later_does_not_enter_an_old_file(tmp_path):
    saved = FAST.to_dict()
    del saved["steps"]["disguises"]
    assert Recipe.from_dict(saved) == Recipe.from_dict({}) == FAST.replace(disguises=False)
    assert Recipe.from_dict({"base": "fast"}) == FAST
