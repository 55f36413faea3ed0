"""Time lexspark beside its peers, as whole processes, and print the ratios and peak memory.

    python -m benchmarks.speed FOLDER [--peers duckdb eflomal records sql] [--pairs N]
    python -m benchmarks.speed FOLDER --peers eflomal --corpus SOURCE TARGET

FOLDER is for the generated corpora and the results. Run nothing else meanwhile.
"""

import argparse
import statistics
import sys
from pathlib import Path

from benchmarks.data import write_tokens
from benchmarks.peers import eflomal
from benchmarks.synthetic import generate
from benchmarks.timing import LEXSPARK, print_table, timed

BY_G2 = ["--pretokenized", "--rank-by", "g2", "--top", "10"]
PEERS = {
    "duckdb": "DuckDB",
    "eflomal": "eflomal",
    "records": "one pair to a record",
    "sql": "Spark SQL",
}


def compare(peer, folder, args):
    """eflomal is given tokens and lexspark the raw text. The others get the same tokens."""
    if args.corpus:
        raw, tokens = args.corpus, write_tokens(args.corpus, folder / "tokens")
    else:
        pairs = args.pairs or (1_000_000 if peer in ("duckdb", "eflomal") else 100_000)
        tokens = generate(folder, pairs, args.seed)
        raw = generate(folder, pairs, args.seed, raw=peer == "eflomal")
    ours = [*LEXSPARK, "build", "--out", folder / "lexicon"]
    ours += raw if peer == "eflomal" else [*tokens, *BY_G2]
    if peer == "eflomal":
        theirs = eflomal.command(*tokens, folder)
    else:
        module = (
            ["benchmarks.peers.duckdb_g2"]
            if peer == "duckdb"
            else ["benchmarks.peers.spark_g2", peer]
        )
        theirs = [sys.executable, "-m", *module, *tokens, folder / f"{peer}.out"]
    # Reading memory twice a second takes a fifteenth of a core, so it gets a run of its own. The
    # timed runs stand on both sides of the peer's, since a shared machine's speed drifts.
    peak = timed(ours).peak_gib
    before = [timed(ours, every=None) for _ in range(args.runs // 2)]
    other = timed(theirs, every=5)
    after = [timed(ours, every=None) for _ in range(args.runs - len(before))]
    seconds = statistics.median(run.seconds for run in before + after)
    print(*(f"{run.seconds:.1f}" for run in (*before, other, *after)), file=sys.stderr)
    with open(tokens[0], "rb") as file:
        lines = sum(1 for _ in file)
    return [
        PEERS[peer],
        f"{lines:,}",
        f"{other.seconds:.1f} s, {other.peak_gib:.1f} GiB",
        f"{seconds:.1f} s, {peak:.1f} GiB",
        f"{other.seconds / seconds:.1f}×",
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--pairs", type=int)
    parser.add_argument("--corpus", nargs=2, type=Path, metavar=("SOURCE", "TARGET"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=4, help="lexspark's; the median is shown")
    args = parser.parse_args()
    # The first build after an install compiles the kernels, once.
    timed(
        [
            *LEXSPARK,
            "build",
            *generate(args.folder, 1000, raw=True),
            "--out",
            args.folder / "lexicon",
        ]
    )
    rows = (compare(peer, args.folder, args) for peer in args.peers)
    print_table(["peer", "pairs", "the peer", "lexspark", "ratio"], rows)
