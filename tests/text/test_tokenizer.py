import html
import re
import time
import unicodedata

import numpy as np
import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

from lexspark import InputError, tokenize
from lexspark.corpus.read.rows import strings
from lexspark.scoring.counting.vocabulary import count_forms, words_of
from lexspark.text.characters import UNSPACED
from lexspark.text.chunks import split_chunks
from lexspark.text.encoding import encode
from lexspark.text.spans import Forms, spans_in
from lexspark.text.tokenizer import Tokenizer

CASES = [
    ("à l'école.", "à l' école ."),
    ("à l’école.", "à l' école ."),
    ("à l' école .", "à l' école ."),
    ("Jusqu'à ce qu'il parte", "jusqu' à ce qu' il parte"),
    ("100 000", "100000"),
    ("100\u00a0000", "100000"),
    ("100\u202f000", "100000"),
    ("1\u2009000 000", "1000000"),
    ("100  000", "100000"),
    ("100,000", "100000"),
    ("100.000", "100000"),
    ("1,234,567.", "1234567 ."),
    ("en 1999 200 000", "en 1999 200000"),
    ("0,125", "0,125"),
    ("1 2 3", "1 2 3"),
    ("A320 200", "a320 200"),
    ("12 3456", "12 3456"),
    ("192.168.1.1", "192.168.1.1"),
    ("取得3,000胜", "取得 3000 胜"),
    ("%s files, %1$@ %{name} {0} {{ user }} %(n)d %.2f", "files ,"),
    ("%1 de %2 <input disabled> <!-- c --> {name:>3} %50", "de % 50"),
    ("50% off", "50 % off"),
    ('<a href="x y">Click</a><br/>here', "click here"),
    ("a < b and c > d", "a < b and c > d"),
    ("see https://example.org/a?b=c&d=1, then", "see , then"),
    ("l&apos;eau &amp; le vin", "l' eau & le vin"),
    ("aujourd'hui", "aujourd'hui"),
    ("don't", "don't"),
    ("It's John's", "it's john 's"),
    ("'quoted'", "' quoted '"),
    ("peut-être", "peut-être"),
    ("a-t-il", "a il"),
    ("Peut-on? Donne-le-moi", "peut on ? donne le moi"),
    ("add-on rendez-vous celui-ci", "add-on rendez-vous celui-ci"),
    ("dell'acqua", "dell' acqua"),
    ("ΟΔΟΣ οδός", "οδος οδός"),
    ("İstanbul", "istanbul"),
    ("İstanbul".lower(), "istanbul"),
    (unicodedata.normalize("NFD", "Été naïf"), "été naïf"),
    ("ex\u00adam\u200bple", "example"),
    ("a\u00a0b  c\td\re\u2028f\x85g\x0ch", "a b c d e f g h"),
    ("我认为我们可以。", "我 认为 我们 可以 。"),
    ("コーヒーを飲む", "コーヒー を 飲む"),
    ("ภาษาไทยง่าย", "ภาษา ไทย ง่าย"),
    ("น้ำ", "น้ำ"),
    ("हिन्दी भाषा", "हिन्दी भाषा"),
    ("می\u200cخواهم", "می\u200cخواهم"),
    ("اللغة العربية،", "اللغة العربية ،"),
    ('null NULL nan NA None true 00 "', 'null null nan na none true 00 "'),
    # Marks inside words
    ("מנכ״ל מנכ\"ל מנכ”ל מנכ''ל", "מנכ״ל מנכ״ל מנכ״ל מנכ״ל"),
    ("ג׳ירפה ג'ירפה סנדוויץ' טרי", "ג׳ירפה ג׳ירפה סנדוויץ׳ טרי"),
    ("אמר 'בוקר טוב' ו\"שלום\"", 'אמר \' בוקר טוב ” ו " שלום "'),
    ("שָׁלוֹם בית־ספר", "שלום בית-ספר"),
    ("to‘g‘ri toʻgʻri to’g’ri to`g`ri tog‘ togʻ", "to'g'ri to'g'ri to'g'ri to'g'ri tog' tog'"),
    ("‚Guten Tag‘ und ‘so’", "‚ guten tag ” und ‘ so '"),
    ("don‘t don´t l`eau dog‘s", "don't don't l' eau dog 's"),
    ("Ինչո՞ւ գնա՛ կ՚ուզեմ եւ", "ինչու գնա կ'ուզեմ և"),
    ("EU:ssa Leser:innen Note:This 10:30", "eu:ssa leser:innen note : this 10 : 30"),
    ("U.S.'s z.B. l'O.N.U. it.So x.py", "u.s. 's z.b. l' o.n.u. it . so x . py"),
    ("col·lecció coŀlecció м’яч", "col·lecció col·lecció м'яч"),
    ("доро\u0301га", "дорога"),
    # Letters with several encodings
    ("ｶﾞｽとﾃﾞｰﾀ", "ガス と データ"),
    ("Ｗｉ－Ｆｉ １，０００円 100，200", "wi-fi 1000 円 100 ， 200"),
    ("ﬁn m² ⽇本", "fin m ² 日本"),
    ("مدرســـة مَدْرَسَةٌ ﻣﺪﺭﺳﺔ جدًّا", "مدرسة مدرسة مدرسة جدا"),
    ("น\u0e4d\u0e49า น\u0e49\u0e4dา นำ\u0e49 เเมว", "น้ำ น้ำ น้ำ แมว"),
    ("അവന്\u200d دار\u200c", "അവൻ دار"),
    # Text that has been through another tokeniser
    ("I can &apos;t use a built @-@ in tap", "i can't use a built-in tap"),
    ("we 're sure it ' s Ann 's , is n't it", "we're sure it's ann 's , isn't it"),
    ("aujourd&apos; hui l&apos; eau d ' ici", "aujourd'hui l' eau d' ici"),
    ("5 @,@ 000 Wasser@@ hahn &amp;quot;", '5000 wasserhahn "'),
    ("in 't huis, said &apos;no&apos;", "in ' t huis , said ' no '"),
    # Code and markup
    ("Call :func:`os.open` or :c:macro:`X` with ``a < b`` or ``''``.", "call or with or ."),
    ("un :term:`objet fichier <file object>` ou :term:`module`", "un objet fichier ou module"),
    ("see :ref:`the guide <howto>`, :ref:`howto`, :meth:`A.b <m.A.b>`", "see the guide , ,"),
    ("`the site <https://x.org/a>`_ and `Other Page`_ |version|", "the site and other page"),
    ("Un *n*-uplet, le **i**-ème, a*b*-c", "un n-uplet , le i-ème , a * b * - c"),
    ("Run `git add -p` on `Path`s, {func}`f`, `` a`b `` *now*", "run on , , * now *"),
    ('[the guide](../a_(b).md "T") ![a cat](c.png) [more][ref] {#top}', "the guide a cat more"),
    ("[`open`](api.md#open) <code>a <b>b</b></code> {% raw %} {@code c} it", "it"),
    ("``We will not give up`` `x`:ssa ‘Dog‘", "` ` we will not give up ` ` ‘ dog ”"),
    ("设置`timeout`参数", "设置 参数"),
    ("``may'' and ``shall''", "` ` may ' ' and ` ` shall ' '"),
    ("`cute,' and it`s `odd'", "` cute , ' and it's ` odd '"),
    ("said `we will not give up` then", "said ` we will not give up ` then"),
]


@pytest.mark.parametrize(("text", "tokens"), CASES)
@pytest.mark.parametrize("lang", [None, "fr", "en", "zh"])
def test_tokens_do_not_depend_on_the_language(text, tokens, lang):
    assert tokenize(text, lang) == tokens.split(" ")


def test_turkish_has_its_own_i_and_its_suffixes():
    assert tokenize("IŞIK İzmir'de", "tr") == ["ışık", "izmir", "'de"]


@pytest.mark.parametrize(
    ("lang", "text", "tokens"),
    [
        ("fa", "كيف کیف", "کیف کیف"),
        ("ar", "كيف کیف", "كيف كيف"),
        (None, "كيف کیف", "كيف كيف"),
        ("ps", "سړي سړی", "سړي سړی"),
        ("ro", "Ţări şi și", "țări și și"),
        ("uz", "tog' tog‘ 'uning'", "tog' tog' ' uning '"),
        ("br", "c'hoari", "c'hoari"),
        ("yi", "װאָס", "װאָס"),
    ],
)
def test_letters_of_one_language(lang, text, tokens):
    assert tokenize(text, lang) == tokens.split(" ")


@pytest.mark.parametrize(
    ("lang", "lines", "spelling"),
    [
        (None, ["کیف", "کیف", "كيف"], "کیف"),
        ("he", ['מנכ"ל', 'מנכ"ל', "מנכ״ל"], 'מנכ"ל'),
        ("uz", ["Qo‘l", "Qo‘l", "Qo'l"], "qo‘l"),
    ],
)
def test_variants_are_one_word_shown_as_usually_spelt(lang, lines, spelling):
    tokenizer = Tokenizer(lang)
    forms = count_forms(encode(strings(lines), tokenizer), np.ones(3, np.float32))
    words = words_of(forms, tokenizer, False)
    assert [(word["spelling"], word["count"]) for word in words.to_pylist()] == [(spelling, 3)]


def test_no_letters_that_unicode_keeps_together_are_cut():
    from icu4py.breakers import WordBreaker

    # A full stop or a colon between letters is more often a missing space.
    cut_on_purpose = regex.compile(r"[.:․︓﹒﹕．：＇\s\p{Pc}\p{Cf}\p{Emoji_Modifier}]")
    signs = [c for c in map(chr, range(0x20, 0x10000)) if unicodedata.category(c)[0] in "MPS"]
    words = [f"ба{sign}ба" for sign in signs if not cut_on_purpose.match(sign)]
    whole = [word for word in words if len(list(WordBreaker(word, "en"))) == 1]
    # A sign of a script without spaces is never inside a word of another.
    whole = [word for word in whole if not regex.search(rf"[{UNSPACED}\p{{Lb=SA}}]", word)]
    assert len(whole) > 500
    assert [word for word in whole if len(tokenize(word)) > 1] == []


def test_case_can_be_kept():
    assert tokenize("L'Haus", keep_case=True) == ["L'", "Haus"]


def test_pretokenized_text_is_only_split():
    tokenizer = Tokenizer(pretokenized=True)
    assert tokenizer.key("▁Haus  Ge@@\tl’a\u00a0b.") == "▁Haus Ge@@ l’a\u00a0b."


PIECES = [" ", " ", "\t", "\u00a0", "\u200b", "\u0301", "'", "’", "-", ".", ",", "<", ">", "&", ";"]
PIECES += "1 000 20 l Qu İ Σ é e il b amp %s { } 中文 don t s it g ‘ ‚ ` `` :term: :f: _".split()  # noqa: SIM905
PIECES += '[ ]( ) &apos; @-@ @@ ﾎ ﾟ Ａ １ ﬁ ﷺ ـ ب \u064e \u0651 ש " น \u0e4d \u0e49 า ՞ :'.split()  # noqa: SIM905
PIECES += ["\u200c", "\x01", " @-@ ", "<b>", "-t-il", "\u1100", "\u1161"]
LINES = st.lists(st.sampled_from(PIECES)).map("".join) | st.text(
    st.characters(codec="utf-8", exclude_characters="\n")
)


@settings(max_examples=300)
@given(
    st.lists(LINES, max_size=5), st.sampled_from([None, "tr", "uz"]), st.booleans(), st.booleans()
)
def test_a_block_gets_the_tokens_that_each_line_would(lines, lang, keep_case, pretokenized):
    tokenizer = Tokenizer(lang, keep_case, pretokenized)
    tokens = encode(strings(lines), tokenizer)
    words = tokens.words.take(tokens.word_of_form[tokens.ids]).to_pylist()
    found = [
        list(filter(None, words[a:b]))
        for a, b in zip(tokens.offsets, tokens.offsets[1:], strict=False)
    ]
    assert found == [tokenizer.words(tokenizer.forms(line)) for line in lines]


@given(LINES)
def test_tokens_hold_no_space_and_ignore_decomposition(line):
    tokens = tokenize(line)
    assert all(token.split() == [token] for token in tokens)
    if "<" not in line and "&" not in line:
        assert tokenize(unicodedata.normalize("NFD", line)) == tokens


def letters(text):
    """What is left of a stretch of text under any of the rules."""
    text = re.sub(r"&#?\w+;", lambda found: html.unescape(found[0]), text.replace("&amp;q", "&q"))
    text = unicodedata.normalize("NFKD", text.replace("เเ", "แ"))
    return regex.sub(r"[^\p{Lu}\p{Ll}\p{Lo}\p{Nd}]", "", text)


@settings(max_examples=200)
@given(st.lists(LINES | st.sampled_from([text for text, _ in CASES])), st.booleans())
def test_a_blocks_spans_are_those_of_its_lines(lines, pretokenized):
    tokenizer, block = Tokenizer(pretokenized=pretokenized), strings(lines)
    found = spans_in(block, Forms.of(block, tokenizer), tokenizer).tolist()
    assert found == [[*span] for line in lines for span in tokenizer.located(line)[1]]


@settings(max_examples=500)
@given(LINES | st.sampled_from([text for text, _ in CASES if "അ" not in text]), st.booleans())
def test_each_form_has_the_span_that_it_came_from(line, pretokenized):
    tokenizer = Tokenizer(pretokenized=pretokenized)
    spans = tokenizer.located(line)[1]
    assert spans == sorted(spans)
    for form, (start, end) in zip(tokenizer.forms(line), spans, strict=True):
        assert 0 <= start < end <= len(line)
        is_shared = sum(a < end and start < b for a, b in spans) > 1  # one sign for several words
        written = letters(line[start:end])
        assert letters(form) in written if is_shared else letters(form) == written


def test_spans_take_in_all_of_a_word_and_no_markup():
    line = "A-t-il :term:`l’e\u0301tat <x>` ``y`` ﾃﾞｰﾀ بَيْتٌ\u200f, don &apos;t 1 000 a @-@ b"
    assert [line[start:end] for start, end in Tokenizer().located(line)[1]] == [
        *("A", "il", "l’", "e\u0301tat", "ﾃﾞｰﾀ", "بَيْتٌ", ",", "don &apos;t", "1 000", "a @-@ b")
    ]


@pytest.mark.parametrize("piece", ["[", "[a](", "`a ", "``a ", ":a", "{%", "<code>", " 'א", " ‘a"])
def test_markup_that_never_closes_takes_little_time(piece):
    start = time.process_time()
    assert tokenize(piece * 10_000 + " ‘ </ ] `")[-1] == "`"
    assert time.process_time() - start < 2


def test_long_chunks_with_the_same_key_stay_apart():
    words = ["a1234567b", "b1234567a", *(f"word-number-{n}" for n in range(20_000))]
    coded = split_chunks(strings([" ".join(words), words[1]]))
    assert coded.dictionary.take(coded.ids).to_pylist() == [*words, words[1]]
    assert len(coded.dictionary) == len(words)


@pytest.mark.parametrize(
    ("text", "key", "marked"),
    [
        ("Le chat, un Chat et le château", "chat", ["chat", "Chat"]),
        ("Le <b>chef</b> d’e\u0301tat", "chef d'état", ["chef</b> d’e\u0301tat"]),
        ("plus de 100 000 euros", "100000", ["100 000"]),
        ("le caf&eacute; et le thé, le café", "café", ["caf&eacute;", "café"]),
        ("{name} name", "name", ["name"]),
        ("a 5,000-yuan fine", "5000-yuan", ["5,000-yuan"]),
        ("我们用信用卡", "信用卡", ["信用卡"]),
        ("😀 <a>a</a>", "a", ["a"]),
        ("A b c d e f g h i", "a b c d e f g h", ["A b c d e f g h"]),
        ("the Article 5 rule", "article 5", ["Article 5"]),
        ("le libre - échange", "libre - échange", ["libre - échange"]),
        ("于 3 月 5 日开会", "3月5日", ["3 月 5 日"]),
        ("ＵＳＢｹｰﾌﾞﾙを使う", "usbケーブル", ["ＵＳＢｹｰﾌﾞﾙ"]),
        ("ฉันชอบภาษาไทยมาก", "ภาษาไทย", ["ภาษาไทย"]),
        ("هذا بَيْتٌ كبير", "بيت", ["بَيْتٌ"]),
        ("هذا بيـــت", "بيـــت", ["بيـــت"]),
        ("a file ``x`` name, a file name", "file name", ["file name"]),
    ],
)
def test_a_key_is_found_in_the_original_text(text, key, marked):
    assert [text[start:end] for start, end in Tokenizer().find(text, key)] == marked


def test_lemmas():
    assert Tokenizer("fr-CA", lemmas=True).key("Mangeaient") == "manger"
    with pytest.raises(InputError, match="does not support the language 'zh'"):
        Tokenizer("zh", lemmas=True).check()


def test_a_plural_possessive_keeps_its_space():
    tokenizer = Tokenizer("en")
    assert tokenizer.key("Students’ learning") == "students' learning"
    assert Tokenizer("fr").key("chef d’ état") == "chef d'état"
