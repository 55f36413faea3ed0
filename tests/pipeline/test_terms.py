import random
import subprocess
import sys

import pytest

from lexspark import Lexicon
from tests.oracle import VILLAGE, read_tsv, scipy_g2, write_sides


def pairs_of(rows):
    return {(row["source"], row["target"]) for row in rows}


def test_terms_of_every_shape(village_rows):
    found = pairs_of(row for row in village_rows("--terms") if float(row["confidence"]) > 0.7)
    assert found >= {
        ("pomme de terre", "potato"),
        ("chemin de fer", "railway"),
        ("pompier", "fire fighter"),
        ("carte de crédit", "credit card"),
    }


def test_fragments_and_stray_articles_stay_out(village_rows):
    phrases = {side for pair in pairs_of(village_rows("--terms")) for side in pair}
    assert phrases >= {"pomme de terre", "salle de bain", "petit déjeuner", "credit card"}
    unwanted = {"de terre", "pomme de", "de fer", "de crédit", "carte de", "the bathroom"}
    assert not phrases & (unwanted | {"la salle de bain", "le petit déjeuner", "l'eau", "la mer"})


def test_the_default_build_gives_no_piece_its_phrases_translation(lexspark, build, tmp_path):
    build(*VILLAGE)
    lexicon = Lexicon.open(tmp_path / "lexicon")
    words = {"fer": "iron", "terre": "soil", "pomme": "apple", "pompier": "fire fighter"}
    assert {word: [e.target for e in lexicon.lookup(word)] for word in words} == {
        word: [translation] for word, translation in words.items()
    }
    assert lexicon.phrases("fer") == ["chemin de fer"]
    assert "chemin de fer (in " in lexspark("lookup", tmp_path / "lexicon", "fer").out
    assert not lexicon.lookup("chaque jour")
    assert "needs build --terms" in lexspark("lookup", tmp_path / "lexicon", "chaque jour").err
    table = lexspark("export", tmp_path / "lexicon", "--format", "fast-align").out
    assert ("\nfer\trailway\t" in table, "chemin de" in table) == (True, False)


def among_nouns(folder, extra, once=()):
    """Each noun has an article, or de. Some sentences have one of `extra`; `once` is dealt out."""
    nouns = [(f"le nom{n:x}", f"the {7 * n}z") for n in range(300)]
    nouns[::9] = [(f"de nom{n:x}", f"of {7 * n}z") for n in range(0, 300, 9)]
    rng, source, target = random.Random(1), [], []
    for n in range(3000):
        parts = (
            rng.sample(nouns, 3) + rng.sample(extra, rng.random() < 0.15) + list(once[n : n + 1])
        )
        rng.shuffle(parts)
        source.append(", ".join(ours for ours, _ in parts))
        target.append(", ".join(theirs for _, theirs in parts))
    return *write_sides(folder, source, target), "--allow-misaligned"


def firsts(rows):
    return {row["source"]: row["target"] for row in rows if row["rank"] == "1"}


LITTLE = [("par", "by"), ("par", "through"), ("par", "for"), ("pour", "for"), ("car", "for")]


def test_idioms_with_a_little_word_at_the_edge(build, tmp_path):
    """de stands before many words, and changes the sense of one."""
    expected = {"de nouveau": "again", "nouveau": "new", "par exemple": "for example"}
    extra = [*expected.items(), *3 * [("par exemple", "for example")], ("exemple", "example")]
    rows = read_tsv(build(*among_nouns(tmp_path, extra + LITTLE))[0])
    best = firsts(rows)
    expected |= {"exemple": "example", "nom1": "7z"}
    assert {word: best.get(word) for word in expected} == expected
    assert ("nouveau", "again") not in pairs_of(row for row in rows if row["plausible"] == "true")
    assert not [source for source in best if source.startswith("le ")]


def test_an_idiom_keeps_the_little_word_that_always_completes_it(build, tmp_path):
    once = [(f"à cause de nom{n:x}", f"because of {7 * n}z") for n in range(1, 41)]
    # de follows words too, unlike an article.
    once += [(f"mot{n % 40} de nom{n:x}", f"{n % 40}y of {7 * n}z") for n in range(280)]
    once += (
        40 * [("cause", "reason")]
        + 150 * [("puisque", "because")]
        + 100 * [("à", "to"), ("à", "at")]
    )
    best = firsts(read_tsv(build(*among_nouns(tmp_path, LITTLE, once))[0]))
    assert (best["à cause de"], best["cause"]) == ("because of", "reason")


def test_a_preposition_of_four_words_is_a_unit_though_it_has_synonyms(build, tmp_path):
    once = [
        (f"à le sujet de nom{n:x}", f"{('about', 'regarding', 'concerning')[n % 3]} {7 * n}z")
        for n in range(1, 121)
    ]
    once += 25 * [("sujet", "subject")] + 100 * [("à", "to"), ("à", "at")]
    best = firsts(read_tsv(build(*among_nouns(tmp_path, LITTLE, once))[0]))
    assert best["sujet"] == "subject"
    assert best["à le sujet de"] in ("about", "regarding", "concerning")


def test_a_phrase_is_no_entry_for_what_it_hardly_ever_means(build, tmp_path):
    once = 140 * [("petit chat", "little cat")] + 6 * [("petit chat", "kitten")]
    once += 20 * [("petit", "little"), ("chat", "cat")]
    forward, reverse = (firsts(read_tsv(t)) for t in build(*among_nouns(tmp_path, LITTLE, once)))
    assert reverse["kitten"] == "petit chat" and "petit chat" not in forward


def test_a_rare_idiom_is_listed_with_terms_and_takes_no_links(build, tmp_path):
    once = 3 * [("par hasard", "accidentally")] + 30 * [("hasard", "chance")]
    once += 3 * [("le repos", "rest")] + 30 * [("le repos", "the break")]
    best = firsts(read_tsv(build(*among_nouns(tmp_path, LITTLE, once), "--terms")[0]))
    assert (best["par hasard"], best["hasard"]) == ("accidentally", "chance")
    assert "repos" in best and "le repos" not in best


def test_two_sentences_do_not_decide_what_a_well_used_word_means(build, tmp_path):
    once = 2 * [("éminente", "eminent person")] + 12 * [("éminente", "distinguished")]
    once += 12 * [("éminent", "eminent")] + 20 * [("personne", "person")]
    once += 2 * [("sommité", "eminent person")]
    rows = read_tsv(build(*among_nouns(tmp_path, LITTLE, once))[0])
    assert (firsts(rows)["éminente"], firsts(rows)["sommité"]) == (
        "distinguished",
        "eminent person",
    )
    assert ("éminente", "eminent") in pairs_of(rows)


def test_a_name_that_is_copied_takes_in_no_neighbour(build, tmp_path):
    """The other name has the same evidence, and no spelling to go by."""
    once = 3 * [("madame vicenova", "vicenova")] + 3 * [("madame bovary", "emma")]
    once += 8 * [("madame", "madam")]
    found = firsts(read_tsv(build(*among_nouns(tmp_path, LITTLE, once))[1]))
    assert (found["vicenova"], found["emma"]) == ("vicenova", "madame bovary")


def test_a_word_left_untranslated_does_not_outrank_its_translation(build, tmp_path):
    once = 3 * [("berg", "berg")] + 7 * [("berg", "mountain")] + 40 * [("gebirge", "mountain")]
    rows = read_tsv(build(*among_nouns(tmp_path, LITTLE, once))[0])
    assert [row["target"] for row in rows if row["source"] == "berg"] == ["mountain", "berg"]


def test_a_rare_phrase_with_a_common_translation_is_doubtful(build, tmp_path):
    once = 2 * [("service alerté", "security")] + 60 * [("sûreté", "security")]
    once += 2 * [("pont levis", "drawbridge")]
    rows = read_tsv(build(*among_nouns(tmp_path, LITTLE, once))[0])
    sure = {row["source"]: float(row["confidence"]) > 0.5 for row in rows if row["rank"] == "1"}
    assert (sure["service alerté"], sure["pont levis"]) == (False, True)


def test_a_rare_word_that_was_cut_before_a_little_one_joins_again(build, tmp_path):
    little = [("后", word) for word in ("after", "later", "behind", "rear", "then")]
    sides = among_nouns(tmp_path, little, 4 * [("预 后", "prognosis")])
    assert firsts(read_tsv(build(*sides)[1]))["prognosis"] == "预后"


@pytest.mark.parametrize(
    ("stem", "affix"), [("打印", "机"), ("พิมพ์", "ผู้"), ("プリン", "タ")], ids=["zh", "th", "ja"]
)
def test_an_affix_that_was_cut_off_joins_for_the_word_that_needs_it(build, tmp_path, stem, affix):
    little = [(affix, word) for word in ("machine", "engine", "plane", "chance", "set", "unit")]
    once = 5 * [(f"{stem} {affix}", "printer")] + 3 * [(stem, "print")] + 10 * little
    found = firsts(read_tsv(build(*among_nouns(tmp_path, [("eau", "water")], once))[1]))
    assert (found["printer"], found["print"]) == (stem + affix, stem)


def test_counts_are_of_sentences(village_rows):
    row = next(row for row in village_rows("--terms") if row["source"] == "salle de bain")
    n = len(VILLAGE[0].read_text("utf-8").splitlines())
    assert [row[name] for name in ("count", "source_count", "target_count")] == ["4"] * 3
    assert float(row["g2"]) == pytest.approx(scipy_g2(n, 4, 4, 4))


def test_lookup_searches_words_and_terms(village):
    lexicon = Lexicon.open(village)
    assert lexicon.lookup("Pomme  de terre")[0].target == "potato"
    assert "pomme de terre" in [entry.target for entry in lexicon.lookup("potato", reverse=True)]
    ((example, *_),) = lexicon.examples([("pomme de terre", "potato")]).values()
    assert example.source_text[slice(*example.source_marks[0])] == "pomme de terre"


def test_a_word_typed_as_it_is_filed_is_found_without_the_tokenisers_rules(village):
    script = "import sys; from lexspark.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"

    def loads_rules(word):
        command = [sys.executable, "-c", script, "lookup", village, word]
        return "lexspark.text.rules" in subprocess.check_output(command, text=True).split()

    assert (loads_rules("chaud"), loads_rules("«chaud»")) == (False, True)


def with_village(tmp_path, more, options, build):
    sides = [path.read_text("utf-8").splitlines() for path in VILLAGE]
    source, target = sides[0] + list(more), sides[1] + list(more.values())
    return read_tsv(
        build(*write_sides(tmp_path, source, target), "--terms", *options, export=["--terms"])[0]
    )


def test_terms_are_written_as_in_the_text(build, tmp_path):
    more = {
        "Le chef d’État dort.": "The president sleeps.",
        "Notre chef d'État mange du pain.": "Our president eats bread.",
        "Un chef d'État arrive demain.": "A president arrives tomorrow.",
        "Mon ami habite à New York.": "My friend lives in New York.",
        "New York est une ville.": "New York is a town.",
        "Je déteste New York en hiver.": "I hate New York in winter.",
        "Le chien et 银行 账户": "The dog and account",
        "Mon 银行账户 est fermé": "My account is closed",
        "银行账户 du voisin": "Account of the neighbour",
    }
    rows = {row["source"]: row for row in with_village(tmp_path, more, [], build)}
    assert rows["chef d'état"]["source_spelling"] == "chef d'État"
    assert rows["new york"]["target_spelling"] == "New York"
    assert rows["银行账户"]["target"] == "account"


@pytest.mark.parametrize("options", [[], ["--pretokenized"]])
def test_terms_do_not_cross_punctuation(build, tmp_path, options):
    frames = [("un", "one"), ("trois", "three"), ("cinq", "five"), ("sept", "seven")]
    more = {f"{ours} tic , tac": f"{theirs} ticktock" for ours, theirs in frames}
    more |= {f"ding dong {ours}": f"bells {theirs}" for ours, theirs in frames}
    rows = with_village(tmp_path, more, options, build)
    assert ("ding dong", "bells") in pairs_of(rows)
    assert not [row for row in rows if "tic" in row["source"] and "tac" in row["source"]]


def test_a_corpus_without_terms(build, tmp_path):
    sides = write_sides(tmp_path, ["a", "b", "a"], ["x", "y", "x"])
    assert [len(text.splitlines()) for text in build(*sides, "--terms", export=["--terms"])] == [
        1,
        1,
    ]


def test_terms_do_not_cross_what_was_left_out(build, tmp_path):
    names = ["Paul", "Anne", "Marc", "Lucie"]
    more = {f"{name} efface %d fichiers": f"{name} deletes %d files" for name in names}
    more |= {f"{name} ouvre dossiers": f"{name} unlocks folders" for name in ("Jo", "Ida", "Rémi")}
    more |= {f"{name} ouvre dossiers vite": f"{name} unlocks folders fast" for name in ("Li", "Bo")}
    sources = {row["source"] for row in with_village(tmp_path, more, [], build)}
    assert ("ouvre dossiers" in sources, "efface fichiers" in sources) == (True, False)


def test_a_long_name_of_common_parts_is_found_from_three_sentences(build, tmp_path):
    """Each character is a word elsewhere, and the name has a little word and a hyphen inside."""
    parts = {"藤": "wisteria", "原": "field", "道": "road", "長": "long", "寺": "temple"}
    names = {"藤 原 道 長": "fujiwara no michinaga", "長 原 寺": "chogen - ji temple"}
    once = 3 * list(names.items()) + 30 * [*parts.items(), ("non", "no")]
    sides = among_nouns(tmp_path, LITTLE, once)
    for side in sides[:2]:
        side.write_text(side.read_text("utf-8").replace(",", " ,"), "utf-8")
    forward, reverse = map(firsts, map(read_tsv, build(*sides, "--terms", "--pretokenized")))
    for ours, theirs in names.items():
        assert (forward[ours], reverse[theirs]) == (theirs, ours)
    assert {part: forward[part] for part in parts} == parts


def test_the_default_build_lists_a_reflexive_verb_but_no_possessive(build, tmp_path):
    verbs = [(f"se verbe{n}", f"{n}v") for n in range(3)]
    once = 7 * verbs + 7 * [(ours[3:], theirs) for ours, theirs in verbs]
    once += 6 * [("son épouse", "his wife")] + 2 * [("épouse", "wife")] + 40 * [("son", "his")]
    best = firsts(read_tsv(build(*among_nouns(tmp_path, LITTLE, once))[0]))
    assert (best["se verbe1"], best["épouse"], "son épouse" in best) == ("1v", "wife", False)


def test_a_translation_of_half_a_phrase_is_doubted(build, tmp_path):
    once = 6 * [("lignes secondaires", "lines"), ("lignes droites", "straight lines")]
    once += 6 * [("lignes secondaires", "lines")] + 150 * [("lignes", "lines")]
    once += 150 * [("secondaires", "secondary"), ("droites", "straight")]
    rows = read_tsv(build(*among_nouns(tmp_path, LITTLE, once), "--terms")[0])
    confident = firsts(row for row in rows if float(row["confidence"]) >= 0.5)
    assert confident["lignes droites"] == "straight lines"
    assert "lignes secondaires" in firsts(rows) and "lignes secondaires" not in confident


def test_an_idiom_keeps_a_verb_that_varies(build, tmp_path):
    once = 50 * [("il y a", "there is")] + 40 * [("il y a", "there are")]
    once += 100 * [("il", "he"), ("a", "has"), ("est", "is"), ("sont", "are")]
    rows = read_tsv(build(*among_nouns(tmp_path, LITTLE, once))[0])
    found = [row["target"] for row in rows if row["source"] == "il y a"]
    assert found[:2] == ["there is", "there are"]


def test_a_common_noun_completes_a_translation(build, tmp_path):
    """time has too many senses to pass for a content word."""
    singles = [(word, "time") for word in ("vez", "tiempo", "época", "rato", "plazo", "ocasión")]
    once = [*3 * [("hora local", "local time")], *6 * [("hora", "hour")]]
    sides = among_nouns(tmp_path, [("local", "local"), *singles], once)
    assert firsts(read_tsv(build(*sides, "--terms")[0]))["hora local"] == "local time"


def test_a_term_that_chance_would_explain_is_listed_but_not_as_confident(build, tmp_path):
    once = [*3 * [("nombre tabla", "table name")], *500 * [("tabla", "table"), ("nombre", "name")]]
    rows = read_tsv(build(*among_nouns(tmp_path, LITTLE, once), "--terms")[0])
    [row] = [row for row in rows if row["source"] == "nombre tabla"]
    assert (row["target"], row["plausible"]) == ("table name", "true")
    assert float(row["confidence"]) <= 0.5
