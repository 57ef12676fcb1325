import pytest

from polaridad.errors import PolaridadError
from polaridad.tables import ReadOptions, in_memory, read_labelled, read_qrel


def test_spellings_become_levels_and_gaps_are_counted():
    first = in_memory("a.csv", b"Texto,Etiqueta\nbien,Positivo\n,NEG\nmal, NEG\nnada,\n")
    second = in_memory("b.jsonl", b'{"id": 77, "text": "meh", "sentiment": "neutro."}\n')
    labelled = read_labelled([first, second])
    assert labelled.texts == ["bien", "mal", "meh"]
    assert (labelled.labels, labelled.ids) == (["P", "N", "NEU"], ["1", "3", "77"])
    assert labelled.notice == "Rows left out: 1 without a text and 1 without a label."


def test_other_labels_are_kept_as_they_are():
    labelled = read_labelled(in_memory("a.csv", b"texto,clase\na,Queja\nb,N\n"))
    assert (labelled.labels, labelled.notice) == (["Queja", "N"], None)


def test_labels_from_a_qrel(tmp_path):
    (qrel := tmp_path / "gold.qrel").write_text("2 NONE\n1\tP\n")
    tweets = in_memory("a.csv", b"tweetid,content\n1,uno\n2,dos\n3,tres\n")
    with pytest.raises(PolaridadError, match=r"holds the label"):
        read_labelled(tweets)
    labelled = read_labelled(tweets, ReadOptions(qrel=qrel))
    assert (labelled.labels, labelled.without_label) == (["P", "NONE"], 1)


def test_run_files():
    run = in_memory("a.run", b"id,label\r\n1,muy positivo\r\n\r\n2\tN\r\n2\tneg\r\n3\t\r\n")
    assert read_qrel(run) == {"1": "P+", "2": "N"}


@pytest.mark.parametrize("content", [b"1 P\n1 N\n", b"1 P\n2\n"])
def test_a_bad_qrel_line_is_named(content):
    with pytest.raises(PolaridadError, match="line 2"):
        read_qrel(in_memory("a.qrel", content))


def test_our_own_predictions_are_not_true_labels():
    def labels(content, **options):
        return read_labelled(in_memory("a.csv", content), ReadOptions(**options)).labels

    ours = b"texto,polarity,confidence\nbien,P,0.9\n"
    with pytest.raises(PolaridadError, match=r"predictions"):
        labels(ours)
    assert labels(ours, label_column="polarity") == labels(b"texto,polarity\nbien,P\n") == ["P"]
    assert labels(b"texto,clase,polarity,confidence\nbien,N,P,0.9\n") == ["N"]
