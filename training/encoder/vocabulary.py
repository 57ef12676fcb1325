"""Cut XLM-R's 250,000 word pieces to a small vocabulary for Spanish and emoji.

The tokenizer folds case, accents, common first names and nationalities away, so that none of
them can change a label. Each new piece is a weighted mix of the old pieces that it stands for.
"""

import json
import math
from collections import Counter, defaultdict

import emoji
import wordfreq
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers

from polaridad.text.language import spanish

SPECIAL = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
PIECES = 24_000
HASHTAG_WORDS = 3_000
WORD_START = "▁"
# As in `polaridad/text/links.py`; `tests/text/read_alike.tsv` holds the two together.
ADDRESS = (
    r"(?<![\w.@#-])(?:www\.|\w{3,16}://|[\w.-]{1,64}@[\w.-]{1,64}\.[a-z]{2,3}\b"
    r"|\w[\w.-]{0,63}\.(?:(?:com|org|net)\b|[a-z]{2,3}/))\S*|https?://\S+"
)

Mix = dict[int, float]
"""Weights of old pieces, by id."""


def replace(pattern: str, content: str) -> normalizers.Normalizer:
    return normalizers.Replace(Regex(pattern), content)


def any_name(kind: str, ending: str = "") -> str:
    """The names of that kind in the list that the linear models mask too."""
    fold = normalizers.Sequence(folding()).normalize_str
    names = [fold(name) for name, its_kind in spanish().rows("names") if its_kind == kind]
    stems = [name.rstrip("oe") for name in names] if ending else names
    return rf"\b(?:{'|'.join(stems)}){ending}\b"


def folding() -> list[normalizers.Normalizer]:
    return [
        # These two ligatures would each unfold into a whole phrase.
        replace("[\ufdfa\ufdfb]", " "),
        normalizers.NFKD(),
        normalizers.Lowercase(),
        replace("n\u0303", "ñ"),
        replace(r"[\p{M}\p{Cf}\x{1F3FB}-\x{1F3FF}]", ""),
    ]


def cleaning() -> list[normalizers.Normalizer]:
    return [
        replace(r"[\s\p{Cc}]+", " "),
        replace(ADDRESS, " "),
        replace(r"@\w+", " @u "),
        replace(r"(\D)\1\1\K\1+", ""),
        replace(r"[\x{1F1E6}-\x{1F1FF}]+", "🏳"),
        replace(any_name("person"), "alex"),
        replace(any_name("country"), "portugal"),
        replace(any_name("nationality", "(?:[oae]s?)?"), "portugues"),
        replace(" +", " "),
        normalizers.Strip(),
    ]


def assemble(scores: dict[str, float]) -> Tokenizer:
    pieces = [(piece, 0.0) for piece in SPECIAL] + list(scores.items())
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=SPECIAL.index("<unk>")))
    tokenizer.normalizer = normalizers.Sequence(folding() + cleaning())
    # Split at `>`, so that a text which spells a special piece stays text.
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.Metaspace(), pre_tokenizers.Split(Regex("(?<=[a-z])>"), "isolated")]
    )
    return tokenizer


def count_pieces(tokenizer: Tokenizer, texts: list[str]) -> Counter[str]:
    """Pieces in the texts, plus those of a million words of general Spanish."""
    counts: Counter[str] = Counter()
    for start in range(0, len(texts), 10_000):
        for found in tokenizer.encode_batch_fast(texts[start : start + 10_000], False, False):
            counts.update(map(tokenizer.id_to_token, found.ids))
    for word in wordfreq.top_n_list("es", 60_000):
        for piece in tokenizer.encode(word, add_special_tokens=False).tokens:
            counts[piece] += wordfreq.word_frequency(word, "es") * 1e6
    return counts


def fold_pieces(base: Tokenizer, texts: list[str]) -> tuple[dict[str, float], dict[str, Mix]]:
    """Merge the pieces that differ only in case and accents, weighted by their use in Spanish."""
    fold = normalizers.Sequence(folding()).normalize_str
    counts = count_pieces(base, texts)
    chances: dict[str, float] = defaultdict(float)
    mixes: dict[str, Mix] = defaultdict(dict)
    for index, (piece, score) in enumerate(json.loads(base.to_str())["model"]["vocab"]):
        folded = fold(piece)
        if piece not in SPECIAL and folded and " " not in folded:
            chances[folded] += math.exp(score)
            mixes[folded][index] = counts[piece] + math.exp(score)
    return {piece: math.log(chance) for piece, chance in chances.items()}, mixes


def emoji_mix(symbol: str, base: Tokenizer) -> Mix:
    """An emoji that the base model never saw starts as its Spanish name."""
    name = emoji.demojize(symbol, language="es", delimiters=("", "")).replace("_", " ")
    return dict.fromkeys(base.encode(name, add_special_tokens=False).ids, 1.0)


def cut_vocabulary(base: Tokenizer, texts: list[str]) -> tuple[Tokenizer, list[Mix]]:
    scores, mixes = fold_pieces(base, texts)
    counts = count_pieces(assemble(scores), texts)
    frequent = [piece for piece, _ in counts.most_common(PIECES) if piece in scores]
    letters = [chr(code) for code in range(33, 256) if chr(code) in scores]
    kept = {piece: scores[piece] for piece in frequent + letters}

    # Hashtags run words together, so frequent words also get a piece that starts no word.
    words = [piece for piece in frequent if piece[0] == WORD_START and len(piece) > 4]
    for word in [word for word in words if word[1:] not in kept][:HASHTAG_WORDS]:
        kept[word[1:]], mixes[word[1:]] = scores[word] - 4, mixes[word]

    for symbol in sorted(symbol for symbol in emoji.EMOJI_DATA if len(symbol) == 1):
        kept[symbol] = scores.get(symbol, -14.0)
        mixes[symbol] = mixes.get(symbol) or emoji_mix(symbol, base)

    special = [{base.token_to_id(piece): 1.0} for piece in SPECIAL]
    rounded = {piece: round(score, 2) for piece, score in kept.items()}
    return assemble(rounded), special + [mixes[piece] for piece in kept]
