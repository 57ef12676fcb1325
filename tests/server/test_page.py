"""Typing on the page, and a server that goes away under it."""

import re

from playwright.sync_api import expect

MARKUP = "<img src=x onerror=alert(1)>"
PRAISE, COMPLAINT = "😍 Excelente, me encanta", "Horrible, pésimo servicio"


def test_typing_by_keyboard_on_a_phone(visit, server):
    page = visit(server.url, width=360)
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.type(PRAISE)
    expect(page.locator("#polarity")).to_have_text("muy positivo")
    expect(page.locator("#shaded mark", has_text="Excelente")).to_be_visible()
    expect(page.locator("#doubt")).to_be_hidden()
    page.fill("#text", f"Horrible {MARKUP}")
    expect(page.locator("#shaded")).to_have_text(f"Horrible {MARKUP}")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.fill("#text", "a " * 10_001)
    expect(page.locator("#text-status")).to_contain_text("pasa de 20.000 caracteres")
    expect(page.locator("#verdict")).to_be_hidden()


def test_a_verdict_looks_doubtful_by_its_confidence_at_three_levels(visit, server):
    texts = ["El café es bueno, pero la espera es eterna", "Bonito pero caro", "Ni bien ni mal"]
    results = server.send("/predict", {"texts": texts, "levels": 3}).json["results"]
    confidence, text = min(zip([result["confidence"] for result in results], texts, strict=True))
    page = visit(server.url, "en-US")
    page.fill("#text", text)
    expect(page.locator("#confidence")).to_have_text(f"{confidence:.0%}")
    expect(page.get_by_text("doubtful", exact=True)).to_be_visible()


def test_a_server_that_freezes_stops_and_comes_back_with_another_token(visit, start):
    server = start("--token", "first")
    page = visit(server.url, width=360)
    verdict, outage = page.locator("#verdict"), page.locator("#outage")
    page.get_by_label("Clave de acceso").fill("first")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_be_focused()
    page.fill("#text", PRAISE)
    expect(verdict).to_contain_text("positivo")

    with server.frozen():
        page.fill("#text", COMPLAINT)
        assert verdict.is_hidden()
        assert page.locator("#text-status progress").is_visible()
        page.mouse.wheel(0, 2000)
        expect(outage).to_contain_text("El servidor no responde")
        expect(outage).to_be_in_viewport()
    expect(page.locator("#polarity")).to_contain_text("negativo")
    expect(outage).to_be_hidden()

    server.stop()
    page.fill("#text", PRAISE)
    page.set_input_files("#file", {"name": "a.txt", "mimeType": "", "buffer": b"Me gusta mucho\n"})
    expect(outage).to_be_visible()
    assert verdict.is_hidden()
    start("--token", "second", "--port", server.port)
    expect(page.locator("#lock")).to_contain_text("ha cambiado")
    page.get_by_label("Clave de acceso").fill("second")
    page.keyboard.press("Enter")
    expect(page.locator("#polarity")).to_contain_text("positivo")
    expect(page.locator("#preview")).to_contain_text("Me gusta mucho")
    expect(outage).to_be_hidden()


def test_a_proxys_error_page_is_named_for_what_it_is(visit, server):
    page = visit(server.url)
    bad_gateway = {"status": 502, "content_type": "text/html", "body": "<h1>Bad Gateway</h1>"}
    page.route(re.compile("verdict|health"), lambda route: route.fulfill(**bad_gateway))
    page.fill("#text", PRAISE)
    expect(page.locator("#outage")).to_contain_text("(proxy) contestó con el error 502")
    page.unroute_all()
    expect(page.locator("#verdict")).to_be_visible()

    page.route("**/verdict", lambda route: route.fulfill(**bad_gateway))
    page.fill("#text", COMPLAINT)
    expect(page.locator("#text-status")).to_contain_text("error 502")
    page.unroute_all()
    page.get_by_role("button", name="Reintentar").click()
    expect(page.locator("#polarity")).to_contain_text("negativo")


def test_with_a_token_and_labels_that_are_not_polarities(visit, locked):
    page = visit(locked.url)
    page.get_by_label("Access token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.locator("#lock-status")).to_have_text("The token is wrong.")
    page.get_by_label("Access token").fill("open-sesame")
    page.keyboard.press("Enter")
    expect(page.locator("#text")).to_be_focused()
    page.keyboard.type("la factura")
    expect(page.locator("#polarity")).to_have_text("<i>cobro</i>")
    expect(page.locator("#score")).to_be_hidden()
    file = {"name": "a.txt", "mimeType": "text/plain", "buffer": b"mi paquete\n"}
    page.set_input_files("#file", file)
    page.get_by_role("button", name="See the report").click()
    expect(page.locator("#report")).to_contain_text("envío")


def test_opinions_are_highlighted_and_words_are_weighed_on_request(visit, accurate):
    page = visit(accurate.url)
    page.fill("#text", "😍😍 La paella estaba riquísima, pero el camarero fue muy antipático")
    expect(page.locator("#opinions mark.p")).to_have_text(re.compile(r"^paellaComida.* \+$"))
    expect(page.locator("#opinions mark.n")).to_have_text(re.compile("^camareroPersonal.* −$"))
    assert page.locator("#why").is_hidden()
    page.get_by_role("button", name="Ver qué palabras pesan").click()
    expect(page.locator("#shaded mark", has_text="antipático")).to_be_visible()
