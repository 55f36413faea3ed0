"""Phrases, through `lookup`, against FreeDict and term lists; and lemmas.

    python -m benchmarks.terms DATA WORK

DATA is as benchmarks.data describes. WORK is for scratch files.
"""

import subprocess
import sys
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path

from benchmarks.data import Corpus, neutral, read_lines
from benchmarks.peers import eflomal
from benchmarks.timing import LEXSPARK, print_table
from lexspark import Lexicon, tokenize
from lexspark.scoring.phrases.roles import LONGEST

TERM_LISTS = [("tico19", "en", lang) for lang in ("fr", "ru", "zh", "ar")] + [("wmt23", "de", "en")]
LIST_HEADER = ["list", "terms", "have an entry", "have a listed translation first"]


def runs(words, shortest, longest=4):
    sizes = range(shortest, longest + 1)
    return {" ".join(words[i : i + n]) for n in sizes for i in range(len(words) - n + 1)}


def term_queries(corpus, phrases):
    """Words, or phrases, in three sentences or more, with a listed translation in at least two and
    at least half of them. For a word, that translation must have several words."""
    listed = defaultdict(set)
    for source, targets in corpus.gold("freedict").items():
        listed[" ".join(neutral(source))] |= {" ".join(neutral(target)) for target in targets}
    seen, together = Counter(), defaultdict(Counter)
    for source, target in zip(*corpus.sides, strict=True):
        present = runs(target, 1 if phrases else 2)
        for head in (runs(source, 2) if phrases else set(source)) & listed.keys():
            seen[head] += 1
            together[head].update(listed[head] & present)
    return {
        head: listed[head]
        for head, n in seen.items()
        if n >= 3 and max(together[head].values(), default=0) >= max(2, n / 2)
    }


def share_right(queries, answer):
    right = sum(answer(head) in listed for head, listed in queries.items())
    return f"{100 * right / len(queries):.1f}"


def first_translation(lexicon, text):
    found = lexicon.lookup(text, everything=True)
    return found[0].target if found else None


def terms_row(corpus, phrases):
    queries = term_queries(corpus, phrases)
    spans = eflomal.span_counts(*corpus.sides, corpus.eflomal_links(), queries, 1 if phrases else 2)
    theirs = share_right(queries, lambda head: next(iter(eflomal.ranked(spans[head])), None))
    lexicons = corpus.build(), corpus.build("--terms")
    ours = (share_right(queries, partial(first_translation, lexicon)) for lexicon in lexicons)
    return [f"{corpus.name}, {'phrases' if phrases else 'words'}", len(queries), theirs, *ours]


def listed_terms(sides, path):
    """The terms that stand in three sentences with a listed translation, and their translations."""
    languages, lines_of = [side.suffix[1:] for side in sides], [defaultdict(set), defaultdict(set)]
    for side, language, lines in zip(sides, languages, lines_of, strict=True):
        for number, line in enumerate(read_lines(side)):
            for run in runs(tokenize(line, language), 1, LONGEST):
                lines[run].add(number)
    listed, often = defaultdict(set), set()
    for line in read_lines(path):
        texts = line.split("\t")
        source, target = (" ".join(words) for words in map(tokenize, texts, languages))
        listed[texts[0].lower()].add(target.replace(" ", ""))
        if len(lines_of[0][source] & lines_of[1][target]) >= 3:
            often.add(texts[0].lower())
    return {term: listed[term] for term in often}


def list_row(data, work, name, *languages):
    sides = [data / "terms" / f"{name}.{language}" for language in languages]
    out = work / "-".join([name, *languages])
    subprocess.run([*LEXSPARK, "build", *sides, "--terms", "--quiet", "--out", out], check=True)
    lexicon = Lexicon.open(out)
    queries = listed_terms(sides, data / "terms" / f"{name}.{'-'.join(languages)}.terms.tsv")
    firsts = {term: (first_translation(lexicon, term) or "").replace(" ", "") for term in queries}
    found = f"{100 * sum(map(bool, firsts.values())) / len(firsts):.1f}"
    return [out.name, len(queries), found, share_right(queries, firsts.get)]


def lemmas_row(corpus):
    """FreeDict lists some inflected forms too, so each answer is compared as its build reads."""
    queries = corpus.queries(corpus.gold("freedict"))

    def score(lexicon):
        key = lexicon.manifest.tokenizer(reverse=True).key
        found = {word: lexicon.lookup(word, everything=True) for word in queries}
        listed = {word: set(map(key, targets)) for word, targets in queries.items()}
        return share_right(listed, lambda word: found[word][0].target if found[word] else None)

    lexicons = corpus.build(raw=True), corpus.build("--lemmas", raw=True)
    return [corpus.name, f"{len(queries):,}", *map(score, lexicons)]


if __name__ == "__main__":
    data, work = map(Path, sys.argv[1:])
    german, french, finnish = (Corpus(data, f"wmtnews-{lang}", work) for lang in ("de", "fr", "fi"))
    others = (Corpus(data, name, work) for name in ("tatoeba-fr", "pydocs-fr"))
    rows = [terms_row(german, phrases=False)]
    rows += [terms_row(corpus, phrases=True) for corpus in (french, *others)]
    print_table(["corpus", "queries", "eflomal", "lexspark", "with `--terms`"], rows)
    print()
    rows = (list_row(data, work, *each) for each in TERM_LISTS)
    print_table(LIST_HEADER, rows)
    print()
    rows = map(lemmas_row, (finnish, german))
    print_table(["corpus", "queries", "P@1", "P@1 with `--lemmas`"], rows)
