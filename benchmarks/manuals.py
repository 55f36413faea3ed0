"""Terms of LibreOffice's help, against the labels of its interface.

apt-get download libreoffice-help-en-us libreoffice-{help,l10n}-{es,ja,zh-cn}
for package in *.deb; do dpkg -x $package UNPACKED; done
python -m benchmarks.manuals UNPACKED WORK
"""

import gettext
import re
import sys
from pathlib import Path

from lxml import html

from benchmarks.terms import LIST_HEADER, list_row
from benchmarks.timing import print_table

LOCALES = {"ja": "ja", "zh": "zh-CN", "es": "es"}
_DECORATION = re.compile(r"\([~_].\)|[~_…]|\.\.\.|[:：]\s*$")  # mnemonics and closing marks
_LABEL = re.compile(r"[A-Za-z]+( [A-Za-z]+){1,5}")


def paragraphs(page):
    root = html.fromstring(page.read_text("utf-8"))
    for hidden in root.xpath('//span[@hidden="true"]'):
        hidden.drop_tree()
    found = root.xpath('//*[starts-with(@id, "par_id") or starts-with(@id, "hd_id")]')
    return {each.get("id"): " ".join(each.text_content().split()) for each in found}


def translated_paragraphs(unpacked, locale):
    """Each pair once, with English last."""
    english, other = (unpacked / "usr/share/libreoffice/help" / name for name in ("en-US", locale))
    pairs = {}
    for page in sorted(english.glob("text/**/*.html")):
        if (twin := other / page.relative_to(english)).exists():
            theirs = paragraphs(twin)
            pairs |= {(theirs.get(name), text): None for name, text in paragraphs(page).items()}
    return [pair for pair in pairs if all(pair) and pair[0] != pair[1]]


def labels(unpacked, locale):
    """Those of two to six English words, with English last."""
    folder, found = unpacked / "usr/lib/libreoffice/program/resource", set()
    for path in (folder / locale.replace("-", "_")).glob("LC_MESSAGES/*.mo"):
        with path.open("rb") as file:
            catalogue = gettext.GNUTranslations(file)._catalog
        for key, text in catalogue.items():
            pair = text, str(key).rpartition("\x04")[2]
            text, english = (_DECORATION.sub("", side).strip() for side in pair)
            if _LABEL.fullmatch(english) and re.fullmatch(r"[\w ]+", text) and text != english:
                found.add((text, english))
    return sorted(found)


def rows(unpacked, work, language, locale):
    folder, terms = work / "terms", labels(unpacked, locale)
    folder.mkdir(parents=True, exist_ok=True)
    sides = zip(*translated_paragraphs(unpacked, locale), strict=True)
    for name, lines in zip((language, "en"), sides, strict=True):
        (folder / f"help.{name}").write_text("".join(line + "\n" for line in lines), "utf-8")
    for step in 1, -1:
        languages = (language, "en")[::step]
        listed = "".join("\t".join(pair[::step]) + "\n" for pair in terms)
        (folder / f"help.{'-'.join(languages)}.terms.tsv").write_text(listed, "utf-8")
        yield list_row(work, work, "help", *languages)


if __name__ == "__main__":
    unpacked, work = map(Path, sys.argv[1:])
    print_table(LIST_HEADER, (r for each in LOCALES.items() for r in rows(unpacked, work, *each)))
