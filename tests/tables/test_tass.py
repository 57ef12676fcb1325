import pytest

from polaridad.errors import PolaridadError

GENERAL = """<?xml version="1.0" encoding="UTF-8"?>
<tweets>
 <tweet>
  <tweetid>142389495503925248</tweetid>
  <content><![CDATA[Qué día <3]]></content>
  <sentiments>
   <polarity><entity source="X">@x</entity><value>N</value></polarity>
   <polarity><value>P+</value><type>AGREEMENT</type></polarity>
  </sentiments>
  <topics><topic>otros</topic></topics>
 </tweet>
 <tweet><tweetid>2</tweetid><content/><sentiment><polarity><value/></polarity></sentiment></tweet>
</tweets>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
def test_the_label_is_the_polarity_that_names_no_entity(read, small_blocks, encoding):
    rows, texts = read("a.xml", GENERAL.encode(encoding))
    assert texts == ["Qué día <3", None]
    assert [(row["tweetid"], row["label"]) for row in rows] == [
        ("142389495503925248", "P+"),
        ("2", None),
    ]
    assert "@x" in rows[0]["entities"]


def test_aspects_marked_inside_the_text(read):
    tweet = (
        '<tweet id="7">Gran <sentiment aspect="Partido" polarity="P">final</sentiment> hoy</tweet>'
    )
    rows, texts = read("a.xml", f"<tweets>{tweet}</tweets>")
    assert (rows[0]["id"], texts) == ("7", ["Gran final hoy"])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE t [<!ENTITY a "aaaa">]><tweets><tweet>&a;</tweet></tweets>', "entities"),
        (GENERAL[:-12], "line 12"),
        ("<a>" * 1000, "nested"),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(PolaridadError, match=message):
        read("a.xml", content)
