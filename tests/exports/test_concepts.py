"""Which concepts a glossary holds, in what order and in what form."""

import json
import random

import pytest

from lexspark.exports.glossary import candidates, flaws
from lexspark.exports.glossary.ranking import ranked_concepts
from lexspark.exports.options import ExportOptions
from lexspark.lexicon.reader import Lexicon
from tests.exports.lexicons import Pair, make_lexicon

# Enough ordinary text that a word must be common here to be typical of it.
ORDINARY = [Pair("the", "le", 60_000), Pair("of", "de", 40_000), Pair("but", "mais", 500)]
ORDINARY += [Pair("these", "ces", 200), Pair("house", "maison", 40), Pair("week", "semaine", 30)]
MANUAL = [
    *(Pair("file", "fichier", 900), Pair("class", "classe", 800), Pair("key", "clé", 400)),
    *(Pair("descriptor", "descripteur", 90), Pair("file descriptor", "descripteur de fichier", 60)),
]


@pytest.fixture
def lexicon(tmp_path):
    def make(pairs, languages=("en", "fr"), ordinary=ORDINARY, **settings):
        folder = tmp_path / f"lexicon-{len(list(tmp_path.iterdir()))}"
        return make_lexicon(folder, ordinary + pairs, languages=languages, terms=True, **settings)

    return make


@pytest.fixture
def glossary(lexspark):
    def run(folder, *options, name="deepl"):
        outcome = lexspark("export", folder, "--format", name, *options)
        assert outcome.status == 0, outcome.err
        return [tuple(line.split("\t")[:2]) for line in outcome.out.splitlines()]

    return run


@pytest.fixture
def decided(tmp_path):
    def save(*rows):
        (tmp_path / "review.csv").write_text("\n".join(["source,target,status", *rows]), "utf-8")
        return "--decisions", tmp_path / "review.csv"

    return save


def sources(rows):
    return {source for source, _ in rows}


def test_domain_terms_come_first_and_general_words_on_request(lexicon, glossary):
    folder = lexicon(MANUAL)
    terms, wide = glossary(folder), glossary(folder, "--general")
    assert sources(terms) == {pair.source for pair in MANUAL}
    assert wide == [*terms, ("house", "maison"), ("week", "semaine")]
    assert glossary(folder, "--max-entries", 2) == terms[:2]


def test_a_reference_lexicon_replaces_general_language(lexspark, lexicon, glossary):
    folder = lexicon(MANUAL)
    turned = [Pair(pair.target, pair.source, pair.links) for pair in ORDINARY[:4] + MANUAL[:3]]
    reference = lexicon(turned, ("fr", "en"), ordinary=[])
    found = sources(glossary(folder, "--reference", reference))
    assert {"house", "descriptor"} <= found and not {"file", "class", "but"} & found
    other = lexicon(turned, ("de", "fi"), ordinary=[])
    status, _, err = lexspark("export", folder, "--format", "deepl", "--reference", other)
    assert status == 2 and "shares no language" in err


def test_without_word_lists_the_corpus_alone_decides(lexspark, lexicon):
    plurals = [Pair("descriptors", "descripteurs", 20)]
    folder = lexicon(MANUAL + plurals, (None, None), ordinary=[Pair("of", "de", 4000, 0.6)])
    _, out, err = lexspark("export", folder, "--format", "deepl")
    assert "descriptor\tdescripteur\n" in out and "descriptors" not in out and "of\t" not in out
    assert "no list of general words" in err


def test_a_language_without_a_list_keeps_the_terms_that_it_spells_short(lexicon, glossary):
    ordinary = [Pair("the", "ka", 9000), Pair("of", "ni", 6000), Pair("a", "ka", 4000)]
    pairs = [Pair("cell", "kol", 3000), Pair("cell", "kul", 500, 0.3), Pair("box", "kol", 900)]
    assert ("cell", "kol") in glossary(lexicon(pairs, ("en", "sw"), ordinary))


def test_inflected_forms_fold_into_the_base_form(lexicon, glossary):
    pairs = [Pair("thread", "fil", 50), Pair("threads", "fils", 300), Pair("threads", "fil", 40)]
    pairs += [Pair("data", "données", 700), Pair("data", "donnée", 12, 0.5)]
    pairs += [Pair("iterator", "itérateur", 30), Pair("iterators", "itérateurs", 60)]
    pairs += [Pair("global variables", "variables globales", 50)]
    pairs += [Pair("global variable", "variable globale", 20)]
    pairs += [Pair("local variables", "variables locales", 40)]
    assert sorted(glossary(lexicon(pairs))) == [
        ("data", "données"),
        ("global variable", "variable globale"),
        ("iterator", "itérateur"),
        ("local variables", "variables locales"),
        ("thread", "fil"),
    ]


def test_both_sides_are_in_the_same_number(lexicon, glossary):
    pairs = [Pair("Dermatophyten", "dermatophytes", 30), Pair("Papeln", "papules", 30)]
    pairs += [Pair("Papeln", "papular", 10), Pair("Genotypen", "genotypes", 30)]
    rows = glossary(lexicon(pairs, ("de", "en"), ordinary=[Pair("der", "the", 60_000)]))
    assert len(rows) == 3
    assert all(source.endswith("n") == target.endswith("s") for source, target in rows), rows


def test_an_adjective_is_shown_in_its_base_form(lexicon, glossary):
    forms = {"conditionnelles": 60, "conditionnels": 20, "conditionnel": 9}
    rows = glossary(lexicon([Pair("conditional", *form) for form in forms.items()]))
    assert rows == [("conditional", "conditionnel")]


@pytest.mark.parametrize(
    ("languages", "forms", "shown"),
    [
        (
            ("en", "fr"),
            [("logging", "journalisation", 140), ("log", "journalisation", 20)],
            ("logging", "journalisation"),
        ),
        (
            ("en", "fr"),
            [("data type", "type de données", 34), ("data type", "type de donnée", 14)],
            ("data type", "type de données"),
        ),
        (
            ("en", "de"),
            [("private key", "privaten Schlüssel", 30), ("private key", "private Schlüssel", 4)],
            ("private key", "private Schlüssel"),
        ),
        (
            ("de", "en"),
            [("Diagnose", "diagnosis", 60), ("Diagnosen", "diagnoses", 10)],
            ("Diagnose", "diagnosis"),
        ),
        (
            ("fr", "en"),
            [
                ("télémarketing", "telemarket" + end, n)
                for end, n in (("ing", 270), ("ed", 1), ("", 1))
            ],
            ("télémarketing", "telemarketing"),
        ),
        (("en", "ru"), [("antibody", "антител", 10)], ("antibody", "антитело")),
        (("en", "ko"), [("cursor", "커서를", 40), ("cursor", "커서가", 9)], ("cursor", "커서")),
        (
            ("en", "hu"),
            [("number", form, 90) for form in ("szám", "számot", "számmal", "számú")],
            ("number", "szám"),
        ),
        (
            ("en", "pl"),
            [("row", "wiersza", 130), ("row", "wiersz", 110), ("row", "wierszu", 50)],
            ("row", "wiersz"),
        ),
        (
            ("en", "ko"),
            [("cell", "셀", 40), ("cell", "셀을", 39), ("cell", "셀의", 9)],
            ("cell", "셀"),
        ),
        (("en", "ko"), [("path", "경로", 40), ("path", "경로를", 9)], ("path", "경로")),
        (
            ("en", "nb"),
            [("server", "tjeneren", 12), ("server", "tjener", 10)],
            ("server", "tjener"),
        ),
        (
            ("en", "ar"),
            [("package", "الحزمة", 190), ("package", "حزمة", 99), ("package", "حزم", 19)],
            ("package", "حزمة"),
        ),
    ],
)
def test_the_form_that_is_shown(lexicon, glossary, languages, forms, shown):
    nouns = [Pair("file", "Datei"), Pair("class", "Klasse"), Pair("list", "Liste")]
    others = [Pair("0", "0", 20_000), *nouns * (languages[1] == "de")]
    rows = glossary(lexicon([Pair(*form) for form in forms], languages, others), "--general")
    assert set(rows) - {pair[:2] for pair in others} == {shown}


@pytest.mark.parametrize(("elsewhere", "is_kept"), [(100, True), (900, False)])
def test_a_common_syllable_may_end_the_term_that_it_mostly_stands_in(
    lexicon, glossary, elsewhere, is_kept
):
    others = [Pair("0", "0", 200_000), Pair("set", "tập", 9000), Pair("news", "tin", elsewhere)]
    rows = glossary(lexicon([Pair("file", "tập tin", 90)], ("en", "vi"), others), "--general")
    assert (("file", "tập tin") in rows) == is_kept


def test_a_rare_look_alike_is_not_taken_for_the_base_form(lexicon, glossary):
    pairs = [Pair("queue", "file", 90), Pair("queue", "files", 20), Pair("queue", "fil", 2, 0.3)]
    assert glossary(lexicon(pairs)) == [("queue", "file")]


def test_forms_with_different_translations_stay_apart(lexicon, glossary):
    pairs = [Pair("window", "fenêtre", 300), Pair("Windows", "Windows", 400)]
    pairs += [Pair("HTTP", "HTTP", 50), Pair("HTTPS", "HTTPS", 40)]
    assert sorted(glossary(lexicon(pairs))) == sorted(pair[:2] for pair in pairs)


def test_the_cases_of_a_noun_add_up(lexicon, glossary):
    forms = {"korpusu": 20, "korpusem": 9, "korpus": 3, "korpusů": 8}
    pairs = [Pair("corpus", form, links, 0.3) for form, links in forms.items()]
    assert glossary(lexicon(pairs, ("en", "cs"), ORDINARY[:1])) == [("corpus", "korpus")]


@pytest.mark.parametrize(
    ("pairs", "left_out"),
    [
        ([Pair("mapping", "correspondance", 60), Pair("mapping", "dictionnaire", 40)], "mapping"),
        ([Pair("stdin", "stdin", 90)], "stdin"),
        ([Pair("sys_path", "sys_path", 90)], "sys_path"),
        ([Pair("Ada Lovelace", "Ada Lovelace", 90)], "Ada Lovelace"),
        ([Pair("Lovelace", "Lovelace", 4)], "Lovelace"),
        ([Pair("timestamp", "timestamp", 60), Pair("timestamp", "horodatage", 18)], "timestamp"),
        ([Pair("unbuffered", "tampon", 30), Pair("buffer", "tampon", 90)], "unbuffered"),
        ([Pair("file-descriptor-table", "descripteur", 3)], "file-descriptor-table"),
        ([Pair("File - Export", "Fichier - Exporter", 40)], "File - Export"),
        ([Pair("LDAP printer", "LDAP printer", 30)], "LDAP printer"),
        ([Pair("gzip", "GZIP", 30)], "gzip"),
        ([Pair("doctor Ada Lovelace", "docteur Ada Lovelace", 30)], "doctor Ada Lovelace"),
        ([Pair("the file", "le fichier", 300)], "the file"),
        ([Pair("file and class", "fichier et classe", 20)], "file and class"),
        (
            [
                Pair("garbage", "ramasse-miettes", 50),
                Pair("garbage collector", "ramasse-miettes", 45),
            ],
            "garbage",
        ),
    ],
)
def test_what_would_do_harm_needs_asking_for(lexicon, glossary, pairs, left_out):
    folder = lexicon(MANUAL + pairs)
    assert left_out not in sources(glossary(folder, "--general"))
    assert left_out in sources(glossary(folder, "--all"))


@pytest.mark.parametrize(
    ("harmful", "beside"),
    [
        (Pair("builder", "constructeur", 3), Pair("constructor", "constructeur", 5)),
        (Pair("trailing", "fin", 20), Pair("suffix", "fin", 90)),
        (Pair("completer", "complétion", 20), Pair("completion", "complétion", 30)),
        (Pair("behaviour", "comportement", 40), Pair("behavior", "comportement", 60)),
        (Pair("statement", "instruction", 2), Pair("statement", "ligne", 1, 0.05)),
        (Pair("interactively", "manière interactive", 10), None),
        (Pair("pythonic", "PEP", 10), None),
        (Pair("heart disease", "maladies cardiaques", 10), None),
        (Pair("subiterator", "iterator", 5), None),
    ],
)
def test_a_related_word_is_not_forced_as_a_translation(lexicon, glossary, harmful, beside):
    folder = lexicon([*MANUAL, harmful, *filter(None, [beside])])
    assert harmful[:2] not in glossary(folder, "--general")
    assert harmful[:2] in glossary(folder, "--all")


def test_well_attested_synonyms_and_plurals_stay(lexicon, glossary):
    pairs = [Pair("influenza", "grippe", 40), Pair("flu", "grippe", 30)]
    pairs += [Pair("intensive care", "soins intensifs", 40)]
    assert sorted(glossary(lexicon(pairs))) == sorted(pair[:2] for pair in pairs)


@pytest.mark.parametrize(("ending", "is_kept"), [("time", False), (".", True)])
def test_examples_show_that_a_translation_lacks_a_part(lexicon, glossary, ending, is_kept):
    pair = Pair("Gesamtdauer", "overall treatment", 3)
    starts = [("Mit der", "With the"), ("Eine kurze", "A short"), ("Die lange", "The long")]
    examples = [
        ("gesamtdauer", pair.target, f"{de} Gesamtdauer.", f"{en} {pair.target} {ending}", "a", 1)
        for de, en in starts
    ]
    folder = lexicon([pair], ("de", "en"), [Pair("der", "the", 6000)], examples=examples)
    assert glossary(folder) == [pair[:2]] * is_kept


def test_a_product_and_a_shared_word_are_copied(lexicon, glossary):
    pairs = [Pair("Unicode", "Unicode", 90), Pair("module", "module", 200), Pair("XML", "XML", 30)]
    assert sources(glossary(lexicon(pairs))) == {"Unicode", "module", "XML"}


def test_people_stay_out_however_often_they_are_named(lexicon, glossary):
    names = "Wood", "Lynch", "Kinsella", "Boudreau"
    people = [Pair(f"senator {name}", f"sénateur {name}", 40) for name in names]
    others = [Pair("senator", "sénateur", 900), Pair("Unicode", "Unicode", 90)]
    assert "senator Wood" in sources(glossary(lexicon(people[:1] + others)))
    assert sources(glossary(lexicon(people + others))) == {"senator", "Unicode"}


def test_a_copied_name_must_be_common_for_the_size_of_the_corpus(lexicon, glossary, monkeypatch):
    folder = lexicon([Pair("Unicode", "Unicode", 900), Pair("Derek", "Derek", 40)])
    assert sources(glossary(folder)) == {"Unicode", "Derek"}
    monkeypatch.setattr(flaws, "_SHARE_FOR_A_NAME", 0.05)  # as in fifty times the sentences
    assert sources(glossary(folder)) == {"Unicode"}


@pytest.mark.parametrize("name", ["deepl", "omegat"])
def test_the_next_best_translation_never_moves_up(lexicon, glossary, decided, name):
    pairs = [Pair("socket", "connecteur", 80), Pair("sockets", "connecteurs", 50)]
    pairs += [Pair("socket", "prise", 20), Pair("toolbar", "barre d'outils", 50)]
    pairs += [Pair("toolbar", "barre", 45, 0.8), Pair("onto", "sur", 80), Pair("onto", "vers", 20)]
    pairs += [Pair("escape", "échap\x1b", 80), Pair("escape", "échappement", 20)]
    folder, wide = lexicon(pairs), ("--general", "--min-confidence", 0.5)
    assert sources(glossary(folder, *wide, name=name)) == {"socket", "toolbar", "house", "week"}
    review = decided("socket,connecteur,reject", "toolbar,barre d'outils,reject")
    assert sources(glossary(folder, *wide, *review, name=name)) == {"house", "week"}


def test_a_review_settles_a_word_with_two_translations(lexicon, glossary, decided):
    folder = lexicon([Pair("directory", "répertoire", 60), Pair("directory", "dossier", 40)])
    assert glossary(folder) == []
    assert glossary(folder, *decided("directory,dossier,accept")) == [("directory", "dossier")]
    assert glossary(folder, *decided("directory,dossier,reject")) == [("directory", "répertoire")]


def test_to_reject_a_plural_keeps_the_singular(lexicon, glossary, decided):
    folder = lexicon([Pair("socket", "connecteur", 80), Pair("sockets", "connecteurs", 200)])
    assert glossary(folder, *decided("sockets,connecteurs,reject")) == [("socket", "connecteur")]


def test_exclude_knows_a_term_by_any_of_its_forms(lexicon, glossary, tmp_path):
    folder = lexicon([*MANUAL[:2], Pair("files", "fichiers", 80)])
    (tmp_path / "known.txt").write_text("files\n")
    assert glossary(folder, "--exclude", tmp_path / "known.txt") == [("class", "classe")]


def test_exclude_knows_a_base_form_that_was_never_linked(lexicon, glossary, tmp_path):
    folder = lexicon([Pair("kernels", "noyaux", 12)])
    assert glossary(folder) == [("kernel", "noyau")]
    (tmp_path / "known.txt").write_text("kernel\n")
    assert glossary(folder, "--exclude", tmp_path / "known.txt") == []


def test_phrases_of_lemmas_are_worded_as_in_an_example(lexicon, glossary, decided):
    pairs = [
        Pair("global variable", "variable global", 40),
        Pair("local scope", "portée local", 40),
    ]
    texts = [
        ("See global variables.", "Voir variables globales."),
        ("Global variable", "Variable globale"),
    ]
    examples = [(*pairs[0][:2], *text, "manual.en", 1) for text in texts]
    folder = lexicon(pairs, examples=examples, lemmas=True)
    assert glossary(folder) == [("global variable", "variable globale")]
    assert glossary(folder, *decided("global variable,variable globale,accept")) == glossary(folder)


def test_a_large_lexicon_is_cut_to_its_commonest_words(lexicon, glossary, decided, monkeypatch):
    monkeypatch.setattr(candidates, "MOST_SOURCES", 5)
    folder = lexicon(MANUAL)
    assert sources(glossary(folder)) == {"file", "class"}
    assert "house" in sources(glossary(folder, *decided("house,maison,accept")))
    assert "descriptor" in sources(glossary(folder, "--general"))


def test_code_that_the_first_release_took_for_words(lexicon, glossary):
    examples = [("class", "class", "See :class:`Path`.", "Voir :class:`Path`.", "os.po", 1)]
    folder = lexicon([*MANUAL[:2], Pair("class", "class", 1200)], examples=examples)
    assert ("class", "classe") in glossary(folder)


NOUNS = {"kernel": "noyau", "compiler": "compilateur", "browser": "navigateur", "daemon": "démon"}
VERBS = {"deploys": "déploie", "verifies": "vérifie", "ignores": "ignore", "spawns": "engendre"}
ADVERBS = {"silently": "silencieusement", "rarely": "rarement"}


@pytest.fixture
def with_sentences(lexicon):
    """A lexicon whose examples are enough to learn what a noun is."""
    draw, examples = random.Random(1), []
    for line in range(1200):
        a, b, c, d = (draw.choice(sorted(kind.items())) for kind in (NOUNS, ADVERBS, VERBS, NOUNS))
        texts = (
            f"The {a[0]} {b[0]} {c[0]} a {d[0]}, {line}.",
            f"Le {a[1]} {c[1]} {b[1]} un {d[1]}, {line}.",
        )
        examples.append((*a, *texts, "manual.en", line))
    pairs = [Pair(*pair, 50) for kind in (NOUNS, VERBS, ADVERBS) for pair in kind.items()]
    return lambda *more: lexicon([*pairs, *more], examples=examples)


def test_nouns_are_told_by_their_neighbours(with_sentences):
    ranking = ranked_concepts(Lexicon.open(with_sentences()), ExportOptions())
    assert {concept.source for concept in ranking.concepts[:4]} == NOUNS.keys()
    assert {c.source for c in ranking.concepts if c.like_a_noun > 0.2} == NOUNS.keys()


def test_a_rare_word_is_taken_to_be_like_others_with_its_ending(with_sentences, glossary):
    noun, adverb = Pair("profiler", "analyseur", 5), Pair("recently", "dernièrement", 5)
    rows = glossary(with_sentences(noun, adverb), "--general")
    assert noun[:2] in rows and adverb[:2] not in rows


def test_a_rare_phrase_needs_a_noun_at_its_head(with_sentences):
    phrases = {"silently daemon": "démon silencieux", "rarely browser": "navigateur rare"}
    phrases["kernel rarely"] = "noyau rarement"
    folder = with_sentences(*(Pair(*pair, 5) for pair in phrases.items()))
    english = ranked_concepts(Lexicon.open(folder), ExportOptions()).source
    assert [*filter(english.lacks_a_head, phrases)] == ["kernel rarely"]


def test_inconsistent_terms_worst_first_with_their_places(lexspark, lexicon):
    child = {"processus enfant": 22, "processus fils": 26, "sous-processus": 10}
    pairs = [Pair("child process", *variant, 0.6) for variant in child.items()]
    pairs += [
        Pair("child processes", "processus enfants", 8),
        *MANUAL,
        Pair("file", "fichiers", 300),
    ]
    pairs += [Pair("directory", "répertoire", 200), Pair("directory", "dossier", 30, 0.6)]
    pairs += [Pair("house", "domicile", 30)]
    texts = "Stop the child process.", "Arrêtez le processus fils."
    folder = lexicon(pairs, examples=[("child process", "processus fils", *texts, "os.po", 7)])
    assert lexspark("inconsistent", folder).out.splitlines() == [
        "child process: processus enfant 30, processus fils 26, sous-processus 10",
        "  processus fils, os.po:7",
        "    Stop the [child process].",
        "    Arrêtez le [processus fils].",
        "",
        "directory: répertoire 200, dossier 30",
    ]
    found = json.loads(lexspark("inconsistent", folder, "--json", "--general").out)
    assert [term["source"] for term in found] == ["child process", "house", "directory"]
    assert found[0]["variants"][1]["examples"][0]["line"] == 7
    assert "worst 1 of 2" in lexspark("inconsistent", folder, "--max-terms", 1).err


def test_a_common_phrase_of_ordinary_words_can_be_inconsistent(lexspark, lexicon):
    child = [("processus fils", 36), ("processus enfant", 34), ("sous-processus", 10, 0.17)]
    pairs = [Pair("child process", *variant) for variant in child]
    folder = lexicon(pairs, ordinary=[Pair("the", "le", 400_000)])
    listed = "child process: processus fils 36, processus enfant 34, sous-processus 10\n"
    assert lexspark("inconsistent", folder).out == listed


def test_inconsistent_terms_need_links(lexspark, tmp_path):
    status, _, err = lexspark("inconsistent", make_lexicon(tmp_path, MANUAL[:2], rank_by="g2"))
    assert status == 2 and "--rank-by links" in err
