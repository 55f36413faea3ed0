"""What each trick for a quick start buys, on a build of the example text.

python -m benchmarks.startup WORK [--runs 5]
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from benchmarks.timing import print_table

ROOT = Path(__file__).parent.parent
NO_HEAD_START = "jvm.start_daemon = lambda *_: {}"
# Each is run in the driver before the build, and takes one trick away.
WITHOUT = {
    "nothing": "",
    "the import blocker": "",
    "the daemon": f"{NO_HEAD_START}; del session._LOCAL['spark.python.daemon.module']",
    "the daemon's head start": NO_HEAD_START,
    "the class archive": "jvm.ClassArchive.java_options = lambda self: []",
    "the quick stop": "stop = lambda sc: sc.stop()",
}
# CPU time is read before Spark stops, since nobody waits for the workers and adds theirs up.
DRIVER = """
import json, sys, time, psutil
start = time.perf_counter()
from lexspark.cli.main import run
from lexspark.pipeline.spark import internals, jvm, session
stop = internals.stop
{change}
def measured_stop(sc):
    me = psutil.Process()
    cpu = sum(sum(p.cpu_times()[:4]) for p in (me, *me.children(recursive=True)))
    before = time.perf_counter()
    stop(sc)
    end = time.perf_counter()
    print(json.dumps([cpu, end - before, end - start]))
internals.stop = measured_stop
run(sys.argv[1:])
"""


def build(work, trick):
    env = dict(os.environ)
    if trick == "the import blocker":
        env["PYTHONPATH"] = f"{work}/site:{env.get('PYTHONPATH', '')}"
    arguments = ["build", ROOT / "examples/village.tmx", "--out", work / "lexicon", "--quiet"]
    arguments += ["--source-lang", "fr"]
    command = [sys.executable, "-c", DRIVER.format(change=WITHOUT[trick]), *arguments]
    return json.loads(subprocess.run(command, env=env, check=True, stdout=subprocess.PIPE).stdout)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("work", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()
    (args.work / "site").mkdir(parents=True, exist_ok=True)
    (args.work / "site/sitecustomize.py").write_text(
        "import lexspark.startup as s\ns.skip_needless_imports = lambda: None\n"
    )
    build(args.work, "nothing")  # compiles the kernels, and saves the archive
    rounds = [{trick: build(args.work, trick) for trick in WITHOUT} for _ in range(args.runs)]
    rows = (
        [trick, *(f"{median(run[trick][i] for run in rounds):.2f} s" for i in range(3))]
        for trick in WITHOUT
    )
    print_table(["without", "CPU time", "wait for Spark to stop", "wall time"], rows)
