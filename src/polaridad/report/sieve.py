"""A quick look for the few texts whose language is worth identifying."""

import pyarrow as pa
import pyarrow.compute as pc
from numpy import ndarray

# Common words that Spanish lacks: English, Portuguese and Galician, Catalan, Basque, French,
# Italian, German and Dutch.
_WORDS = """
the and is are was it you to of for with this that my not but very have in on at we i
não nao você voce muito um uma em eu com é do da na ao mais meu minha pra vou tou isso
tem foi já só sou estou unha non moi
amb molt els per és més aquest aquesta però avui fer això als pel dels hi ho tot ens
eta ez du dira dut ere baina bat
et est pas je une pour très nous avec il che di sono molto und ist nicht der die ich het een niet
"""
_SIGNS = r"[ãõçàèòêôß·]|\b[dl]['’]\pL|[\p{Cyrillic}\p{Arabic}\p{Han}\p{Hiragana}\p{Hangul}]"
_PATTERN = rf"(?i)(?:^|\s)(?:{'|'.join(_WORDS.split())})[\s.,!?]|{_SIGNS}"


def may_be_foreign(texts: pa.Array) -> ndarray:
    return pc.match_substring_regex(texts, _PATTERN).to_numpy(zero_copy_only=False, writable=True)
