import csv
import io
import random

import pytest

from polaridad.errors import PolaridadError

TEXTS = ["Pésimo servicio, no vuelvo", 'Dijo "hola"; y se fue', "Qué bien\nmañana más", "NA"]
ROWS = [{"id": f"00{at}", "texto": text, "importe": "1,50"} for at, text in enumerate(TEXTS)]


def saved(rows=ROWS, **dialect):
    file = io.StringIO()
    writer = csv.DictWriter(file, rows[0], **{"lineterminator": "\n"} | dialect)
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_any_way_of_saving_gives_the_same_rows(read, encoding, delimiter, newline):
    content = saved(delimiter=delimiter, lineterminator=newline).encode(encoding)
    assert read("a.csv", content) == (ROWS, TEXTS)


@pytest.mark.parametrize(
    "content",
    [
        saved().rstrip("\n"),
        saved() + "\n\n,,\n  \n",
        saved().replace("\n001", "\n\n,,\n001"),
        saved(quoting=csv.QUOTE_ALL),
        "Encuesta de 2025\n\n" + saved(),
        "Comentarios,,\nFecha:,3/4/2025,\n,,\n" + saved(),
        "sep=;\n" + saved(delimiter=";"),
        saved(lineterminator="\r\r\n"),
        saved().replace("importe", "importe,"),
        saved().replace('"1,50"', '"1,50",'),
    ],
)
def test_untidy_files(read, content):
    assert read("a.csv", content) == (ROWS, TEXTS)


@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize("text", ['"Bien" dijo', 'de 5" de ancho', '"sin cerrar', 'a "b" c', '"'])
def test_stray_quotes_are_text(read, delimiter, text):
    rows = [["id", "texto", "x"], ["1", text, "a"], ["2", 'otro "más" aún', "b"], ["3", "fin", "c"]]
    content = "".join(delimiter.join(row) + "\n" for row in rows)
    assert read("a.csv", content)[1] == [text, 'otro "más" aún', "fin"]


def test_inner_quotes_that_were_not_doubled(read):
    with pytest.raises(PolaridadError, match=r"line 2: the table has 2 columns"):
        read("a.csv", 'id,texto\n1,"dijo "no", y se fue"\n')


def test_two_stray_quotes_never_join_rows_in_silence(read):
    content = 'id,texto\n1,"abre\n2,cierra"\n'
    assert read("a.tsv", content.replace(",", "\t"))[1] == ['"abre', 'cierra"']
    with pytest.raises(PolaridadError, match=r"line 2.*stray"):
        read("a.csv", content)
    assert read("a.csv", content, quotes=False)[1] == ['"abre', 'cierra"']
    assert read("a.csv", content, quotes=True)[1] == ["abre\n2,cierra"]


def test_a_file_that_never_quotes_keeps_the_quotes_around_a_text(read):
    rows, _ = read("es.tsv", '770000001\t"Una cita entera"\tP\n770000002\t"No" es no\tN\n')
    assert rows[0] == {"id": "770000001", "text": '"Una cita entera"', "label": "P"}


@pytest.mark.parametrize("row", ["2,a,b,c", "2,a", '2,"a,b"'])
def test_a_malformed_row_is_named_by_its_line(read, row):
    content = f'Título\nid,texto,x\n1,"dos\nlíneas",z\n{row}\n3,fin,z\n'
    with pytest.raises(PolaridadError, match=r"a\.csv, line 5: the table has 3 columns"):
        read("a.csv", content)
    rejects = []
    assert read("a.csv", content, rejects.append)[1] == ["dos\nlíneas", "fin"]
    assert [(reject.number, reject.content) for reject in rejects] == [(5, row)]


def test_a_space_after_each_comma(read):
    content = "Folio, Queja\n1, Muy mal todo\n2, Muy bien todo\n3, Bien\n"
    assert read("a.csv", content)[1] == [" Muy mal todo", " Muy bien todo", " Bien"]


def test_one_column_keeps_its_commas_and_its_empty_cells(read):
    content = 'Comentario\nBueno, bonito, barato\n\n"Dijo ""no"""\nnull\n\n'
    assert read("a.csv", content)[1] == ["Bueno, bonito, barato", None, 'Dijo "no"', "null"]


@pytest.mark.parametrize("seed", range(30))
def test_rows_and_line_numbers_survive_any_cut_into_blocks(read, small_blocks, seed):
    draw = random.Random(seed)
    pieces = ["a", "ñ", "😀", " ", ",", ";", '"', "\n", "\r\n", "hola "]
    rows = [
        {"n": f"r{at}", "texto": "".join(draw.choices(pieces, k=draw.choice([0, 3, 9, 200])))}
        for at in range(60)
    ]
    rows[0]["texto"] = "más"
    content = saved(rows, delimiter=draw.choice(",;"), lineterminator="\r\n")
    rejects = []
    encoded = (content + "suelta\n").encode(draw.choice(["utf-8", "utf-16"]))
    assert read("a.csv", encoded, rejects.append)[0] == rows
    assert [reject.number for reject in rejects] == [content.count("\n") + 1]


@pytest.mark.parametrize("seed", range(20))
def test_any_bytes_are_read_or_refused_in_one_line(read, seed):
    draw = random.Random(seed)
    pieces = [b'"', b",", b"\t", b"\n", b"\r", b" ", b"1", b"texto", b"\xe9", b"\xc3\xa9", b"\0"]
    for _ in range(25):
        try:
            rows, texts = read("a.csv", b"".join(draw.choices(pieces, k=draw.randrange(25))))
        except PolaridadError as error:
            assert "\n" not in str(error)
        else:
            assert len(rows) == len(texts)
