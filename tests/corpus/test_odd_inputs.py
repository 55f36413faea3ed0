"""Links, regions in names, JSON arrays, partial translations, and files that are not as named."""

import gzip
import json
import os
import tracemalloc

import openpyxl
import pytest

from lexspark.corpus.formats import json as json_array
from lexspark.corpus.formats import xml_stream
from lexspark.corpus.languages import pair_in
from lexspark.corpus.read import layout, lines
from tests.corpus.documents import zipped

PAIRS = [("été", "summer"), ("four", "oven")]
TSV = "".join(f"{source}\t{target}\n" for source, target in PAIRS)


@pytest.mark.parametrize("path", ["data", "data/**/*.tsv", "data/*"])
def test_each_file_is_read_once_whatever_links_lead_to_it(write, read, path):
    write("data/v1/b.tsv", TSV), write("elsewhere/c.tsv", "mer\tsea\n"), write("no.tsv", "a\tb\n")
    links = {
        "self": ".",
        "v1/up": "../..",
        "latest": "v1",
        "a.tsv": "v1/b.tsv",
        "z": "../elsewhere",
    }
    for name, destination in (links | {".#b.tsv": "an editor's lock"}).items():
        os.symlink(destination, f"data/{name}")
    os.link("data/v1/b.tsv", "data/v1/hard.tsv")
    assert read(path).pairs == [*PAIRS, ("mer", "sea")]


def test_a_link_given_beside_its_file_is_given_twice(write, refusal):
    os.symlink(write("a.tsv", TSV), "b.tsv")
    assert "b.tsv is given twice (also as" in refusal("a.tsv", "b.tsv")


@pytest.mark.parametrize("path", ["data", "data/*.tsv", "data/b.tsv"])
def test_a_dangling_link_is_refused(write, read, refusal, path):
    write("data/a.tsv", TSV), os.symlink("../unmounted/b.tsv", "data/b.tsv")
    assert "data/b.tsv is a link to ../unmounted/b.tsv, which does not exist" in refusal(path)
    assert read("data/a*").pairs == PAIRS


@pytest.mark.parametrize(
    ("code", "tag"),
    [("pt_br", "pt-BR"), ("zh_tw", "zh-TW"), ("fr-ca", "fr-CA"), ("sr_latn", "sr-Latn")],
)
def test_a_region_in_lower_case(write, read, code, tag):
    members = {f"Subs.{code}-ru.{code}": "a\n", f"Subs.{code}-ru.ru": "b\n"}
    assert read(write("a.zip", zipped(members)), "--target-lang", "ru").languages == (tag, "ru")
    assert read(write(f"a.{code}", "a\n"), write("a.ru", "b\n")).languages == (tag, "ru")


@pytest.mark.parametrize(
    ("name", "languages"),
    [
        ("pt_br-ru.tsv", ("pt-BR", "ru")),
        ("news.en-zh_cn.tsv", ("en", "zh-CN")),
        ("en-US-fr-FR.tsv", ("en-US", "fr-FR")),
        ("it_de-en_test.tsv", ("de", "en")),
        ("news.de-AT.tsv", (None, None)),
    ],
)
def test_a_pair_of_languages_in_a_name(name, languages):
    assert pair_in(name) == languages


def test_a_partial_translation_gives_what_is_translated(sides, read, sentences):
    source, target = sentences(2400)
    found = read(*sides(source, [""] * 1800 + target[1800:]))
    assert found.pairs == list(zip(source, target, strict=True))[1800:]
    assert found.verdict["dropped"]["empty"]["count"] == 1800


def test_keys_are_not_taken_for_a_side_that_starts_late(write, read, refusal):
    name = write("a.tsv", "".join(f"k{i}\tmot {i}\t{'word' * (i > 250)}\n" for i in range(300)))
    assert "--columns" in refusal(name)
    assert len(read(name, "--columns", "2,3").pairs) == 49


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("piece_bytes", [7, 1 << 20])
def test_a_json_array(write, read, monkeypatch, indent, piece_bytes):
    monkeypatch.setattr(json_array, "BATCH_BYTES", piece_bytes)
    records = [{"id": 1, "translation": {"fr": fr, "en": en}} for fr, en in PAIRS]
    found = read(write("a.json", "\ufeff" + json.dumps(records, indent=indent, ensure_ascii=False)))
    assert (found.pairs, found.languages) == (PAIRS, ("fr", "en"))
    assert found.lines == ([2, 9] if indent else [1, 1])


@pytest.mark.parametrize(
    ("rest", "message"),
    [
        (b"", "line 2: the JSON is damaged or cut short"),
        (b',{"fr": "a", "en": "b', "line 2: the JSON is damaged or cut short"),
        (b"]\n[]", "line 3: the JSON is damaged or cut short (text follows"),
        (b',{"fr": [], "en": "b"}]', "line 2: this is not one JSON object with text"),
        (b',{"fr": "\xe9", "en": "b"}]', "line 2: this is not UTF-8"),
        (b",1,2]", "does not hold objects"),
    ],
)
def test_a_faulty_json_array_is_located(write, refusal, rest, message):
    assert message in refusal(write("a.json", b'[{"fr": "a", "en": "b"}\n' + rest))


def test_tabs_and_bare_quotes_in_a_file_named_csv(write, read, refusal):
    quoting = '"Non", dit-il.\t"No," he said.\n'
    assert read(write("a.csv", TSV + quoting)).pairs == [*PAIRS, tuple(quoting[:-1].split("\t"))]
    assert read(write("b.csv", TSV + '"a\tb"\t"c ""d"""\n')).pairs[2] == ("a\tb", 'c "d"')
    assert "--input-format tsv" in refusal(write("c.csv", TSV * 5000 + quoting))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.tmx", gzip.compress(b"<tmx/>", mtime=0), "End its name in .gz"),
        ("a.csv", zipped({"a": "b"}), "a zip or a workbook"),
        ("a.parquet", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
)
def test_a_file_that_is_not_as_named(write, refusal, name, content, cause):
    assert cause in refusal(write(name, content))


@pytest.mark.parametrize("name", ["a.en.gz", "a.csv.gz", "a.po.gz", "a.jsonl.gz"])
def test_a_flood_of_blank_lines_is_refused_in_little_memory(write, refusal, name):
    flood = gzip.compress(b"\n" * 1_000_000) * 200
    names = [write(name, flood)] + [write("a.fr.gz", flood)] * (name == "a.en.gz")
    tracemalloc.start()
    try:
        assert f"{name} has over 10,000,000 blank lines" in refusal(*names)
        assert tracemalloc.get_traced_memory()[1] < 50e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("suffix", ["", ".gz"])
def test_blank_lines_add_up_between_sentences(write, read, refusal, monkeypatch, suffix):
    text = (b"a sentence\n" * 10_000 + b" \r\n" * 1_400_000) * 2
    names = [write(n + suffix, gzip.compress(text, 1) if suffix else text) for n in ("a", "b")]
    assert len(read(*names, "--limit", 5).pairs) == 5
    for module in (lines, layout):
        monkeypatch.setattr(module, "MAX_BLANK_LINES", 1_400_000)
    assert "over 1,400,000 blank lines" in refusal(*names)


def test_a_unit_of_endless_tags_is_refused(write, refusal, monkeypatch):
    monkeypatch.setattr(xml_stream, "MAX_TAGS", 1000)
    name = write("a.xlf", "<xliff><trans-unit>" + "<x/>" * 50_000)
    assert "no translation unit ends in the next 1,000 tags" in refusal(name)


@pytest.mark.parametrize("is_streamed", [False, True])
def test_a_stray_cell_far_away_is_refused_before_the_sheet_is_loaded(write, refusal, is_streamed):
    book = openpyxl.Workbook(write_only=is_streamed)
    sheet = book.create_sheet()
    for row in [["chat", "cat"]] * 3999 + [[None] * 13_999 + ["stray"]]:
        sheet.append(row)
    book.save(write("a.xlsx", ""))
    assert "reaches to cell TRL4000" in refusal("a.xlsx")


def test_an_open_quote_is_reported_without_reading_on(write, refusal):
    endless = gzip.compress(b"word " * 200_000 + b"\n") * 40
    start = gzip.compress(b"a,b\n" * 20_000 + b'a,"')
    assert "line 20001: the row" in refusal(write("a.csv.gz", start + endless + b"damage"))
