import pytest

MESSAGES = [
    "Los mensajes están cifrados de extremo a extremo.",
    "Ana: Te digo: llegó\nroto",
    "+34 600 11 22 33: {media}",
    "Ana: Genial \u200e<Se editó este mensaje.>",
]


@pytest.mark.parametrize(
    ("start", "media"),
    [
        ("14/3/24 09:01 - ", "<Multimedia omitido>"),
        ("14/3/2024, 9:01\u202fp.\u00a0m. - ", "IMG-1.jpg (archivo adjunto)"),
        ("[14/3/24, 09:01:02] ", "\u200eimagen omitida"),
        ("\u200e[3/14/24, 9:01:02 PM] ", "\u200e<attached: 1.jpg>"),
    ],
)
def test_a_row_for_each_message(read, small_blocks, start, media):
    chat = "".join(f"{start}{message.format(media=media)}\r\n" for message in MESSAGES * 5)
    rows, texts = read("chat.txt", chat)
    assert texts == [None, "Te digo: llegó\nroto", None, "Genial"] * 5
    date = start.strip("\u200e[]- ")
    assert rows[2] == {"date": date, "sender": "+34 600 11 22 33", "text": media}


def test_a_log_is_no_chat(read):
    lines = ["03/04/2025 10:15 - Muy mal servicio", "04/04/2025 11:15 - Me encantó"]
    assert read("a.txt", "\n".join(lines))[1] == lines


def test_a_colon_in_a_notice_makes_no_sender(read):
    lines = ['Ana cambió el asunto a "Ojo: viaje"', "Ana: ubicación: https://a.b", 'Juan "JJ": Mal']
    content = "".join(f"3/4/25, 10:16 - {line}\n" for line in lines)
    assert read("a.txt", content)[1] == [None, None, "Mal"]
