"""Runs the built programs as a user does. LIBRETT_BIN names the folder that holds them."""

import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(os.environ.get("LIBRETT_BIN", ROOT / "build" / "bin")).resolve()


class Program:
    def __init__(self, name):
        self.path = BIN / name

    def command(self, *arguments):
        return [str(word) for word in (self.path, *arguments)]

    def attempt(self, *arguments, **options):
        return subprocess.run(
            self.command(*arguments),
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
            check=False,
            **options,
        )

    def run(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def refuse(self, *arguments, **options):
        done = self.attempt(*arguments, **options)
        assert done.returncode == 1, done.stderr
        assert "Sanitizer" not in done.stderr
        return done.stderr


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def transpose():
    return Program("librett-transpose")


@pytest.fixture
def bench():
    return Program("librett-bench")


@pytest.fixture
def plan_bench():
    return Program("librett-plan-bench")
