"""lexspark lookup"""

import json
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lexspark.cli.terminal import columns, marked, say, show
from lexspark.errors import InputError

if TYPE_CHECKING:
    from lexspark.lexicon.entries import Entry, Example
    from lexspark.lexicon.reader import Lexicon

_MISSES_EXPLAINED = 20
# JSON lets these stand, and a terminal may obey them.
_UNESCAPED_CONTROLS = {code: f"\\u{code:04x}" for code in range(127, 160)}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("lexicon", metavar="DIR", help="a lexicon or a store")
    parser.add_argument(
        "words", nargs="*", metavar="WORD", help="default, or '-': one a line from standard input"
    )
    parser.add_argument("--reverse", action="store_true", help="look up target-language words")
    parser.add_argument("--all", action="store_true", help="also the implausible translations")
    parser.add_argument("--examples", action="store_true", help="show sentences from the corpus")
    parser.add_argument("--json", action="store_true", help="write one JSON array")
    parser.add_argument("--decisions", metavar="FILE", help="apply a reviewed XLSX or CSV file")


def run(args: Namespace) -> int:
    from lexspark.lexicon.reader import Lexicon

    lexicon = Lexicon.open(args.lexicon, decisions=args.decisions)
    if args.examples:
        lexicon.require_examples()
    found, missed = [], 0
    for word in _words(args.words):
        units = [word, *lexicon.phrases(word, reverse=args.reverse)]
        lists = (lexicon.lookup(unit, reverse=args.reverse, everything=args.all) for unit in units)
        if answers := list(filter(None, lists)):
            found += answers
        else:
            missed += 1
            say(_miss(lexicon, word, args.reverse) if missed <= _MISSES_EXPLAINED else f"{word}: ?")
    pairs = [entry[:2] for entries in found for entry in entries if args.examples]
    examples = lexicon.examples(pairs, reverse=args.reverse) if pairs else {}
    if args.json:
        records = (_record(entry, examples) for entries in found for entry in entries)
        array = "[" + ",\n ".join(json.dumps(r, ensure_ascii=False) for r in records) + "]"
        print(array.translate(_UNESCAPED_CONTROLS))
    else:
        for entries in found:
            show(_described(entries, examples))
    return 1 if missed else 0


def _words(given: list[str]) -> Iterator[str]:
    if not given and sys.stdin.isatty():
        raise InputError("Name the words to look up, or pipe them in, one a line.")
    for word in given or ["-"]:
        if word != "-":
            yield _decoded(os.fsencode(word), "A word on the command line")
            continue
        lines = _decoded(sys.stdin.buffer.read(), "Standard input").split("\n")
        yield from filter(None, (line.strip(" \t\r") for line in lines))


def _decoded(data: bytes, what: str) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{what} is not UTF-8.") from None


def _miss(lexicon: "Lexicon", word: str, reverse: bool) -> str:
    if lexicon.lookup(word, reverse=reverse, everything=True):
        return f"{word}: no plausible translation; --all shows the doubtful ones."
    if lexicon.lookup(word, reverse=not reverse):
        return f"{word}: not found on this side; try {'without' if reverse else 'with'} --reverse."
    if near := lexicon.suggest(word, reverse=reverse):
        return f"{word}: not found. Did you mean {', '.join(near)}?"
    if " " in word.strip() and not lexicon.manifest.settings["terms"]:
        return f"{word}: not found. A phrase that translates word for word needs build --terms."
    return f"{word}: not found."


def _record(entry: "Entry", examples: dict[Any, list["Example"]]) -> dict[str, Any]:
    record = {name: value for name, value in entry._asdict().items() if value is not None}
    if examples:
        record["examples"] = [example._asdict() for example in examples[entry[:2]]]
    return record


def _described(entries: list["Entry"], examples: dict[Any, list["Example"]]) -> str:
    first = entries[0]
    forms = f"; seen as {first.source_forms.replace(' ', ', ')}" if first.source_forms else ""
    lines = [f"{first.source_spelling} (in {first.source_count:,} sentences{forms})"]
    table = columns([_cells(entry) for entry in entries], indent="  ")
    for entry, line in zip(entries, table.split("\n"), strict=True):
        lines.append(line)
        for example in examples.get(entry[:2], ()):
            lines.append("      " + marked(example.source_text, example.source_marks))
            lines.append("      " + marked(example.target_text, example.target_marks))
            lines.append(f"        {example.file}:{example.line}")
    return "\n".join(lines)


def _cells(entry: "Entry") -> list[str]:
    sure = [] if entry.confidence is None else [f"confidence {entry.confidence:.2f}"]
    figures = [f"{entry.count:,} together", f"G² {entry.g2:,.1f}"]
    return [entry.target_spelling, *sure, *figures, entry.decision or ""]
