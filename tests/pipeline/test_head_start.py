"""The daemon that starts beside the JVM. Each test needs a JVM, and so a process, of its own."""

import os
import subprocess
import sys
from tempfile import TemporaryDirectory

import psutil
import pytest

ASK_A_TASK = """
import os, psutil
from lexspark.pipeline.spark.session import spark_context

def ask(_):
    return psutil.Process().parent().ppid(), os.environ.get("COLOUR"), os.environ["SPARK_HOME"]

with spark_context("local[1]") as sc:
    parent, colour, home = sc.parallelize([0], 1).map(ask).first()
print(parent == os.getpid(), colour, os.path.isdir(home), flush=True)
input()
"""
START_IT_ALONE = """
import sys
from lexspark.pipeline.spark.head_start import start_daemon

print(start_daemon(sys.argv[1], "lexspark"), flush=True)
input()
"""


def until_killed(script, *args, env=None):
    """Its first line, and those of its descendants that outlive it."""
    command, pipe = [sys.executable, "-c", script, *args], subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=env) as driver:
        line, started = driver.stdout.readline(), psutil.Process(driver.pid).children(True)
        driver.kill()
    assert started
    left = psutil.wait_procs(started, 30)[1]
    return line.strip(), [each for each in left if each.status() != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize(
    "setting, expected",
    [("spark.app.name=red", "True None True"), ("spark.executorEnv.COLOUR=red", "False red True")],
)
def test_it_runs_the_tasks_unless_the_user_has_settings_for_them(setting, expected):
    env = {name: value for name, value in os.environ.items() if name != "SPARK_HOME"}
    with TemporaryDirectory(dir="/tmp") as short:  # a socket's path must be
        env |= {"PYSPARK_SUBMIT_ARGS": f"--conf {setting} pyspark-shell", "TMPDIR": short}
        assert until_killed(ASK_A_TASK, env=env) == (expected, [])


def test_it_ends_with_a_driver_that_never_used_it():
    with TemporaryDirectory(dir="/tmp") as short:
        line, left = until_killed(START_IT_ALONE, short)
    assert "daemon" in line and not left
