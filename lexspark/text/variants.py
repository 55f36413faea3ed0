"""Spellings that count as one word. The corpus decides which of them is shown."""

import re
from functools import cache

# The shadda and the accusative tanwin, which some writers put and others leave out.
_OPTIONAL_MARKS = re.compile(r"(?<=[^\n])[\u064b\u0651]+")
_TURNED_COMMA = re.compile(r"(?<=[^\n])[‘ʻ]")
_HEBREW_QUOTES = re.compile(r"""['"](?<=[א-ת].)""")
_HEBREW_MARKS = {"'": "׳", '"': "״"}

# The last is what Python and Java make of a Turkish İ, in text that was put in lower case before.
_EVERYWHERE = {"־": "-", "եւ": "և", "i\u0307": "i"}
_PERSIAN = {"ك": "ک", "ي": "ی", "ى": "ی"} | dict(zip("٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹", strict=True))
_ARABIC = {"ک": "ك", "ی": "ي", "ٱ": "ا"}
_ROMANIAN = dict(zip("şţŞŢ", "șțȘȚ", strict=True))
_TURKISH = dict(zip("șȘ", "şŞ", strict=True))
# Letters that look alike, and that the keyboard of a neighbouring language gives instead. Pashto
# has both yehs as letters of its own. Without a language, any one of each pair will do.
_SWAPPED: dict[str | None, dict[str, str]] = {
    **dict.fromkeys(("fa", "pes", "prs", "ur", "pnb", "ckb", "azb"), _PERSIAN),
    **dict.fromkeys(("ar", "arb", "arz", "ary", "apc"), _ARABIC),
    **dict.fromkeys(("ro", "mo"), _ROMANIAN),
    **dict.fromkeys(("tr", "az"), _TURKISH),
    "ps": {"ك": "ک"},
    None: _ARABIC | _TURKISH | {"ţ": "ț", "Ţ": "Ț"},
}
_SURELY_PERSIAN = re.compile(r"^.*[پچژگ\u200c].*", re.M)
_TO_PERSIAN = str.maketrans("كي", "کی")


def unify(forms: str, language: str | None) -> str:
    """Of forms with a line break between them."""
    if forms.isascii():
        return forms
    for variant, usual in _replacements(language):
        forms = forms.replace(variant, usual)
    if language is None and ("ي" in forms or "ك" in forms):
        forms = _SURELY_PERSIAN.sub(lambda word: word[0].translate(_TO_PERSIAN), forms)
    if "\u064b" in forms or "\u0651" in forms:
        forms = _OPTIONAL_MARKS.sub("", forms)
    if "‘" in forms or "ʻ" in forms:
        forms = _TURNED_COMMA.sub("'", forms)
    if "'" in forms or '"' in forms:
        forms = _HEBREW_QUOTES.sub(lambda found: _HEBREW_MARKS[found[0]], forms)
    return forms


@cache
def _replacements(language: str | None) -> list[tuple[str, str]]:
    return list((_EVERYWHERE | _SWAPPED.get(language, {})).items())
