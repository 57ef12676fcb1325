import csv

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=60_000)


def test_typing_by_keyboard_on_a_phone(visit, server):
    page = visit(server.url, width=360)
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type("😍 Excelente, me encanta")
    expect(page.locator("#polarity")).to_have_text("muy positivo")
    expect(page.locator("#shaded mark", has_text="Excelente")).to_be_visible()
    page.fill("#text", f"Horrible {MARKUP}")
    expect(page.locator("#shaded")).to_have_text(f"Horrible {MARKUP}")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.fill("#text", "")
    expect(page.locator("#verdict")).to_be_hidden()


def test_from_a_file_to_a_report_and_a_labelled_copy(visit, server, opinions):
    page = visit(server.url, "en-US", width=360)
    page.set_input_files("#file", opinions)
    expect(page.get_by_label("Text column")).to_have_value("texto")
    page.get_by_label("Break down by").select_option("marca")
    page.get_by_role("button", name="See the report").press("Enter")
    expect(page.locator("#report .groups")).to_contain_text("Café Brisa")
    expect(page.locator("#report .trend img")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the labelled file").click()
    assert download.value.suggested_filename == "opiniones-labelled.csv"
    rows = list(csv.DictReader(download.value.path().read_text("utf-8").splitlines()))
    assert (len(rows), rows[0]["polarity"] in ("N", "N+")) == (60, True)
    with page.expect_download() as download:
        page.get_by_role("button", name="Save the report").click()
    assert "Polarity report" in download.value.path().read_text("utf-8")


def test_a_dropped_file_with_markup_and_unclear_dates(visit, server):
    page = visit(server.url)
    dropped = page.evaluate_handle(
        """([name, text]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], name));
            return transfer;
        }""",
        [f"{MARKUP}.csv", f"{MARKUP};otra;fecha\nFatal {MARKUP};hola;03/04/2025\n"],
    )
    page.dispatch_event("#drop", "drop", {"dataTransfer": dropped})
    expect(page.locator("#preview")).to_contain_text(f"Fatal {MARKUP}")
    page.get_by_label("Columna de texto").select_option(MARKUP)
    page.get_by_role("button", name="Ver el informe").click()
    expect(page.locator("#file-status")).to_contain_text("el día o el mes")
    page.get_by_label("Orden de la fecha").select_option("dmy")
    page.get_by_role("button", name="Ver el informe").click()
    expect(page.locator("#report h1")).to_have_text(f"{MARKUP}.csv")
    expect(page.locator("#report header")).to_contain_text("3 abr 2025")
    assert page.locator("img[src=x]").count() == 0


def test_with_a_token_and_labels_that_are_not_polarities(visit, locked):
    page = visit(locked.url)
    page.get_by_label("Access token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.locator("#lock-status")).to_contain_text("missing or wrong")
    page.get_by_label("Access token").fill("open-sesame")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_be_focused()
    page.keyboard.type("la factura")
    expect(page.locator("#polarity")).to_have_text("<i>cobro</i>")
    expect(page.locator("#score")).to_be_hidden()
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"mi paquete\n"}
    page.set_input_files("#file", file)
    page.get_by_role("button", name="See the report").click()
    expect(page.locator("#report")).to_contain_text("Clearest: envío")
