"""The output appears whole or not at all, and no data is lost on the way."""

import os
import resource
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import Program

MIB = 1 << 20
OLD = b"an earlier output"


def files_here():
    return sorted(path.name for path in Path().iterdir())


def limit(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


@pytest.fixture
def matrix():
    array = np.arange(600 * 700, dtype=np.int32).reshape(600, 700)
    np.save("in.npy", array)
    return array


@pytest.fixture
def slow_run(transpose):
    """Mid-way through replacing out.npy; one element at a time, it would take many seconds."""
    np.save("in.npy", np.ones((8000, 8000), np.uint8))
    Path("out.npy").write_bytes(OLD)
    command = transpose.command("in.npy", "out.npy", "--memory", 1)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while len(files_here()) < 3 and process.poll() is None:
            time.sleep(0.005)
        yield process
        process.kill()


def assert_old_output_stands():
    assert files_here() == ["in.npy", "out.npy"]
    assert Path("out.npy").read_bytes() == OLD


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
def test_input_named_as_output(transpose, matrix, link):
    Path("in.npy").chmod(0o640)
    if link:
        link("in.npy", "link.npy")
    output = "link.npy" if link else "./in.npy"
    transpose.run("in.npy", output, "--memory", "64K")
    assert np.array_equal(np.load(output), matrix.T)
    assert np.array_equal(np.load("in.npy"), matrix if link is os.link else matrix.T)
    assert Path(output).stat().st_mode & 0o777 == 0o640
    assert Path(output).is_symlink() == (link is os.symlink)


def test_second_array_in_the_file_is_not_lost(transpose, matrix):
    with open("in.npy", "ab") as file:
        np.save(file, np.arange(3))
    before = Path("in.npy").read_bytes()
    assert "would be lost" in transpose.refuse("in.npy", "in.npy")
    assert Path("in.npy").read_bytes() == before
    assert "leaving out" in transpose.attempt("in.npy", "out.npy").stderr
    assert np.array_equal(np.load("out.npy"), matrix.T)


@pytest.mark.usefixtures("matrix")
def test_new_output_follows_the_umask(transpose):
    transpose.run("in.npy", "out.npy", umask=0o027)
    assert Path("out.npy").stat().st_mode & 0o777 == 0o640


@pytest.mark.usefixtures("matrix")
def test_file_size_limit(transpose):
    Path("out.npy").write_bytes(OLD)
    message = transpose.refuse("in.npy", "out.npy", preexec_fn=limit(resource.RLIMIT_FSIZE, MIB))
    assert "out.npy: File too large" in message
    assert_old_output_stands()


@pytest.mark.usefixtures("matrix")
@pytest.mark.parametrize("moment", ["fallocate", "pwrite", "fsync"])
def test_full_disk(moment):
    Path("out.npy").write_bytes(OLD)
    full = Program("test_transpose_on_full_disk")
    message = full.refuse("in.npy", "out.npy", env={**os.environ, "DISK_FILLS_AT": moment})
    assert "out.npy: No space left on device" in message
    assert_old_output_stands()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interrupt(slow_run, number):
    slow_run.send_signal(number)
    assert slow_run.wait(30) == -number
    assert_old_output_stands()


def test_progress_then_a_kill(slow_run):
    assert "% of 0.06 GiB" in slow_run.stderr.readline()
    slow_run.kill()
    slow_run.wait()
    assert Path("out.npy").read_bytes() == OLD


def test_input_truncated_meanwhile(slow_run):
    os.truncate("in.npy", 4096)
    assert slow_run.wait(30) == 1
    assert "shrank" in slow_run.stderr.read()
    assert_old_output_stands()


@pytest.mark.skipif(bool(os.environ.get("LIBRETT_SANITIZE")), reason="sanitizers reserve terabytes")
def test_tensor_larger_than_the_memory_allowed(transpose):
    array = np.arange(301 * 401 * 277, dtype=np.int32).reshape(301, 401, 277)
    np.save("in.npy", array)
    limited = {
        "preexec_fn": limit(resource.RLIMIT_DATA, array.nbytes // 2),
        "env": {**os.environ, "OMP_NUM_THREADS": "2", "OMP_STACKSIZE": "1M"},
    }
    assert "no memory" in transpose.refuse("in.npy", "out.npy", "--memory", "1G", **limited)
    transpose.run("in.npy", "out.npy", **limited)
    assert np.array_equal(np.load("out.npy"), array.T)


@pytest.mark.usefixtures("matrix")
@pytest.mark.parametrize(
    ("source", "target", "message"),
    [
        ("missing.npy", "out.npy", "missing.npy: No such file"),
        ("folder", "out.npy", "not a regular file"),
        ("pipe", "out.npy", "not a regular file"),
        ("in.npy", "missing/out.npy", "missing/out.npy: No such file"),
        ("in.npy", "folder", "not a regular file"),
        ("in.npy", "pipe", "not a regular file"),
        ("in.npy", "dangling", "leads to no file"),
    ],
)
def test_unusable_paths(transpose, source, target, message):
    os.mkdir("folder")
    os.mkfifo("pipe")
    os.symlink("nowhere", "dangling")
    assert message in transpose.refuse(source, target)
    assert files_here() == ["dangling", "folder", "in.npy", "pipe"]
