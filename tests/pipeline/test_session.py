import os
import re
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from lexspark.pipeline.run import Run
from lexspark.pipeline.spark import jvm
from lexspark.pipeline.spark.internals import scratch_folder
from lexspark.pipeline.spark.keys import sharing_storage_access
from lexspark.pipeline.spark.shuffles import gather
from lexspark.settings.method import Method
from lexspark.settings.runtime import Runtime
from lexspark.text.tokenizer import Tokenizer

PACKAGE = Path(__file__).parents[2] / "lexspark"


@pytest.mark.parametrize(
    "master, switches, asked, is_sent",
    [
        ("local[2]", [], False, True),
        ("yarn", [], False, False),
        ("yarn", [], True, True),
        ("yarn", ["network.crypto.enabled"], False, False),
        ("yarn", ["network.crypto.enabled", "authenticate"], False, True),
        ("yarn", ["ssl.rpc.enabled"], False, True),
    ],
)
def test_keys_cross_a_clear_connection_only_when_asked(
    master, switches, asked, is_sent, monkeypatch
):
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "dummy")
    monkeypatch.setenv("AWS_REGION", "eu-west-3")
    conf = {f"spark.{name}": "true" for name in switches}
    sc = SimpleNamespace(master=master, version="4.0.1", environment={}, getConf=lambda: conf)
    with sharing_storage_access(sc, asked):
        assert ("AWS_SECRET_ACCESS_KEY" in sc.environment) == is_sent
        assert sc.environment["AWS_REGION"] == "eu-west-3"
    assert sc.environment == {}


@pytest.mark.parametrize("flag, address", [(None, None), ("local[2]", "127.0.0.1")])
def test_a_default_master_elsewhere_keeps_the_driver_off_loopback(
    flag, address, monkeypatch, tmp_path
):
    def launch_gateway(conf, options):
        raise LookupError(os.environ.get("SPARK_LOCAL_IP"))

    (tmp_path / "spark-defaults.conf").write_text("#spark.master local\n spark.master\tyarn\n")
    monkeypatch.setenv("SPARK_CONF_DIR", str(tmp_path))
    monkeypatch.delenv("SPARK_LOCAL_IP", raising=False)
    monkeypatch.setattr(jvm, "launch_gateway", launch_gateway)
    before = dict(os.environ)
    with pytest.raises(LookupError) as launched:
        jvm.launch(flag, "lexspark")
    assert launched.value.args == (address,) and dict(os.environ) == before


def test_one_module_uses_sparks_private_names():
    private = re.compile(r"\b(sc|spark|SparkContext)\._\w|\._j(vm|sc|rdd|df)\b|pyspark.* import _")
    users = [path.name for path in PACKAGE.rglob("*.py") if private.search(path.read_text("utf-8"))]
    assert users == ["internals.py"]


@pytest.mark.parametrize("stops_spark", [False, True])
def test_nothing_is_being_released_while_spark_stops(spark, stops_spark):
    """On a cluster that would print a stack trace. In a user's session, all is released."""
    sc = spark.sparkContext
    with Run(sc, Method(), Runtime(), (Tokenizer(),) * 2, print, stops_spark) as run:
        kept = run.keep(sc.parallelize([1, 2], 2))
        assert kept.collect() == [1, 2]
    assert kept.is_cached == stops_spark
    kept.unpersist()


def test_a_shuffles_files_go_when_its_stage_ends(spark):
    def parked_bytes():
        return sum(path.stat().st_size for path in Path(scratch_folder(sc)).glob("*/lexspark-*"))

    sc, sizes = spark.sparkContext, [0, 3, 1_000_001, 5]  # some are read, and one is mapped
    keyed = sc.parallelize(range(2), 2).flatMap(lambda n: [(n, np.arange(s)) for s in sizes])
    sums = gather(keyed, 2, lambda _, arrays: [int(array.sum()) for array in arrays])
    with Run(sc, Method(), Runtime(), (Tokenizer(),) * 2, print) as run:
        with run.stage("shuffling"):
            assert sums.collect() == [[sum(range(size)) for size in sizes]] * 2
            assert parked_bytes() > 16_000_000
        deadline = time.monotonic() + 30  # they go in the background
        while any(Path(scratch_folder(sc)).glob("*/lexspark-*")):
            assert time.monotonic() < deadline
    assert gather(keyed, 2).map(len).collect() == [4, 4]  # the session's later jobs park nothing
    assert parked_bytes() == 0
