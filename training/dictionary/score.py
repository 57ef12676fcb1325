"""Score tags and lemmas on a treebank: `python -m training.dictionary.score FILE.conllu`."""

import sys
from pathlib import Path

from polaridad.recipes import Steps
from polaridad.text.characters import UNACCENTED, as_strings
from polaridad.text.language import spanish
from polaridad.text.normalizer import get_normalizer
from polaridad.text.records import TAGS
from training.dictionary.treebanks import as_texts, first_tokens, read_conllu

_EVERY_TOKEN = Steps(content_filter=False, negation=False, phonetics=False, drop_punctuation=False)


def main(path: Path) -> None:
    sentences = read_conllu(path)
    normalizer = get_normalizer(spanish(), _EVERY_TOKEN)
    letters = normalizer.vocabulary.to_letters(as_texts(sentences), traced=True)
    result = normalizer.finish(normalizer.read_sentences(letters), letters)
    places = first_tokens(sentences, result.tokens, result.text.origins)
    lemmas = [lemma for text in as_strings(result.written()[0]) for lemma in (*text.split(), "")]
    pairs = list(zip((word for sentence in sentences for word in sentence), places, strict=True))
    tags = [at >= 0 and TAGS[result.tokens[at]["tag"]] == word.tag for word, at in pairs]
    content = [
        at >= 0 and lemmas[at] == word.lemma.translate(dict(enumerate(UNACCENTED.tolist())))
        for word, at in pairs
        if word.tag in ("NOUN", "VERB", "ADJ", "ADV")
    ]
    print(f"tags: {sum(tags) / len(tags):.1%} of {len(tags):,}")
    print(f"content-word lemmas: {sum(content) / len(content):.1%} of {len(content):,}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
