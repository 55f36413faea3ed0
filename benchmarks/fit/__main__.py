"""Make lexspark/scoring/weights.tsv from the data folder.

    python -m benchmarks.fit DATA WORK [--models NAME ...] [--generations N]

The models are fitted in the order of MODELS, each on what those before it give. The priors are
searched from their present values, which takes about a minute a generation; the rest takes three.
"""

import argparse
from pathlib import Path

from benchmarks.fit import links, phrases, ranking
from lexspark.scoring import weights

MODELS = ("priors", "links", "pairs", "ranking", "wholeness")


def save(model, fitted):
    table = weights.all_weights() | {model: fitted}
    lines = (
        f"{name}\t{feature}\t{' '.join(f'{round(value, 6):.4g}' for value in values)}\n"
        for name, rows in table.items()
        for feature, values in rows.items()
    )
    text = "model\tfeature\tweights\n" + "".join(lines)
    Path(weights.__file__).with_name("weights.tsv").write_text(text, "utf-8")
    weights.all_weights.cache_clear()
    print(f"fitted: {model}", flush=True)


def main(data, work, models, generations):
    sets = links.gold_sets(data, work) if {"priors", "links"} & set(models) else {}
    if "priors" in models:
        save("priors", links.priors(sets, generations))
    if "links" in models:
        save("links", links.decoder(sets))
    if "pairs" in models:
        save("pairs", links.pair_score(data, work))
    if "ranking" in models:
        labelled = list(ranking.labelled(data, work))
        save("ranking", ranking.ranking([*labelled, *ranking.in_use(data, work)]))
        save("confidence", ranking.confidence(labelled))
    if "wholeness" in models:
        save("wholeness", phrases.wholeness(data, work))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=MODELS)
    parser.add_argument("--generations", type=int, default=10)
    main(**vars(parser.parse_args()))
