import json

LONG = {"id_str": "1", "text": "empieza…", "extended_tweet": {"full_text": "empieza y acaba"}}
REPOST = {"id_str": "2", "text": "RT @a: empi…", "retweeted_status": LONG}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def test_version_1(read):
    posts = [{"id_str": "0", "text": "corto"}, LONG, REPOST]
    expected = ["corto", "empieza y acaba", "empieza y acaba"]
    assert read("a.jsonl", lines(*posts))[1] == expected
    assert read("a.json", lines({"statuses": posts, "search_metadata": {}}))[1] == expected


def test_version_2(read):
    page = {
        "data": [
            {"id": "1", "text": "la…", "note_tweet": {"text": "largo"}},
            {
                "id": "2",
                "text": "RT @a: ori…",
                "referenced_tweets": [{"type": "retweeted", "id": "9"}],
            },
            {"id": "3", "text": "cita", "referenced_tweets": [{"type": "quoted", "id": "9"}]},
        ],
        "includes": {"tweets": [{"id": "9", "text": "original"}]},
        "meta": {"result_count": 3},
    }
    streamed = {"data": {"id": "4", "text": "en vivo"}, "matching_rules": [{"id": "1"}]}
    rows, texts = read("a.jsonl", lines(page, {"meta": {"result_count": 0}}, streamed))
    assert texts == ["largo", "original", "cita", "en vivo"]
    assert [row["id"] for row in rows] == ["1", "2", "3", "4"]
    assert read("a.json", json.dumps(page, indent=2))[1] == texts[:3]


def test_an_account_archive(read):
    content = "window.YTD.tweets.part0 = " + json.dumps(
        [{"tweet": {"full_text": "hola"}}], indent=2
    )
    assert read("tweets.js", content)[1] == ["hola"]


def test_a_row_with_a_key_named_data_is_still_a_row(read):
    content = lines({"text": "a", "data": [{"text": "b"}]}, {"data": []}, {"data": [{"x": 1}]})
    assert read("a.jsonl", content)[1] == ["a", None, None]
