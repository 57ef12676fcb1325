import pytest

from polaridad.report.page import render_page

MARKUP = "</p><script>alert(1)</script><img src=x onerror=alert(2)> $\\x{{7*7}}"
OVERFLOWING = """[...document.querySelectorAll("section *")]
  .filter((one) => one.checkVisibility() && !one.closest("svg"))
  .filter((one) => one.getBoundingClientRect().right > one.closest("section").getBoundingClientRect().right + 1
    || (one.matches("td, th") && one.scrollWidth > one.clientWidth + 1))
  .map((one) => one.outerHTML.slice(0, 80))"""  # noqa: E501


@pytest.fixture
def shown(visit, tmp_path):
    def shown(figures, language="es", title=None, **options):
        (tmp_path / "r.html").write_bytes(render_page(figures, "fast", language, title))
        return visit((tmp_path / "r.html").as_uri(), **options)

    return shown


def sections(page):
    return page.locator("section:visible").evaluate_all("all => all.map(one => one.className)")


def test_it_follows_the_browser_and_can_be_switched(shown, banks):
    page = shown(banks, None, locale="en-GB")
    text = page.inner_text("body")
    assert all(
        part in text
        for part in [f"{banks.overall.total} texts", "very positive", "worse than the rest"]
    )
    assert "muy positivo" not in text
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert "muy positivo" in page.inner_text("body")
    assert page.get_attribute("html", "lang") == "es"


def test_the_example_shows_every_section_and_each_finding_leads_to_one(shown, banks):
    page = shown(banks, None)
    assert sections(page) == [
        *["findings", "shares", "aspects", "emotions", "hashtags", "targets", "groups", "groups"],
        *["trend", "trust", "examples", "omissions"],
    ]
    links = page.locator(".findings a:visible").all()
    assert [page.locator(link.get_attribute("href")).get_attribute("class") for link in links] == [
        *["shares", "aspects", "targets", "groups", "trend"]
    ]
    assert all(page.locator(link.get_attribute("href")).is_visible() for link in links)


def test_a_small_file_has_few_sections_whose_figures_agree(shown, figures_of, texts):
    page = shown(figures_of({"texto": texts(2, 1), "fecha": ["2025-01-02"] * 3}, levels=3), "en")
    assert set(sections(page)) - {"aspects"} == {
        *"findings shares trust examples omissions".split()
    }
    assert page.locator(".findings li").count() == 3
    assert [x.split()[0] for x in page.locator(".headline dd").all_inner_texts()] == [
        *["67%", "33%", "+34"]
    ]
    assert page.inner_text(".shares tbody tr").split() == ["positive", "67%", "21–94%", "2"]


@pytest.mark.parametrize("language", ["es", "en"])
def test_it_fits_a_phone(shown, banks, language):
    page = shown(banks, language, width=340)
    page.click("summary")
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert page.evaluate(OVERFLOWING) == []


def test_paper_hides_no_figure(shown, banks):
    page = shown(banks, width=673)  # A4 less its margins
    assert not page.is_visible(".periods")
    page.emulate_media(media="print")
    assert page.locator("td:visible").count() == page.locator("td").count()
    assert page.evaluate(OVERFLOWING) == []


def test_users_text_stays_text(shown, figures_of):
    columns = {
        "texto": [f"Horrible {MARKUP}"] * 40,
        MARKUP: [MARKUP, "b"] * 20,
        f"{MARKUP}2": ["2025-01-02"] * 20 + ["2025-01-03"] * 20,
    }
    figures = figures_of(columns, by=[MARKUP], date_column=f"{MARKUP}2")
    page = shown(figures, title=MARKUP, width=340)
    for place in ["h1", ".findings", ".groups h2", ".groups tbody", ".trend .note", ".repeated"]:
        assert MARKUP in page.inner_text(place)
    assert page.evaluate("[document.scripts.length, document.images.length]") == [1, 0]
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_labels_that_are_not_polarities(shown, figures_of, topics):
    columns = {
        "texto": ["el paquete no llega", "el paquete no llega", "la factura"] * 20,
        "clase": ["envío", "<i>cobro</i>"] * 30,
        "date": ["2025-01"] * 30 + ["2025-02"] * 30,
    }
    page = shown(figures_of(columns, topics, by=["clase"]))
    text = page.inner_text("body")
    assert "La etiqueta más común es «envío», con el 67\u00a0% de 60 textos." in text
    assert "Los más claros: <i>cobro</i>" in text
    assert "positivo" not in text.lower() and "saldo" not in text.lower()
    assert page.locator(".trend > .plot polyline").count() == 2


def test_the_same_rows_give_the_same_small_file(figures_of):
    numbers = range(5_000)
    columns = {
        "texto": [f"Horrible #h{n}" for n in numbers[1:]] + ["Genial " * 100_000],
        "g": [f"{n}" * 500 for n in numbers],
        "fecha": [str(30_000 + 3 * n) for n in numbers],
    }
    first, second = (render_page(figures_of(columns, by=["g"]), "fast", "es") for _ in range(2))
    assert len(first) < 300_000
    assert first == second
