"""The command loses no file, and ends with a message and never with a traceback."""

import io
import os
import re
import stat
import subprocess
import sys

import pytest

from radius.cli import main

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses a shell and Linux's devices")
TABLE = "m,x\nA,1\nB,2\n"


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(TABLE)
    return tmp_path / "t.csv"


def shell(command):
    command = command.replace("radius", f"{sys.executable} -m radius")
    ended = subprocess.run(["bash", "-c", command], capture_output=True, text=True, timeout=60)
    assert "Traceback" not in ended.stderr
    assert "Exception" not in ended.stderr
    return ended


def with_prelude(prelude, *arguments):
    """Run the command as a process, after some Python that sets a trap."""
    script = (
        f"import os, signal, sys, runpy\n{prelude}\nrunpy.run_module('radius', None, '__main__')"
    )
    return subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True)


def write_csv(path):
    return main(["analyze", "t.csv", "--max", "x", "--csv", str(path)])


@pytest.mark.parametrize(
    "command",
    [
        "radius analyze - --max x --csv t.csv < t.csv",
        "cat t.csv | radius analyze - --max x --report t.csv",
        "radius analyze <(cat t.csv) --max x --csv t.csv",
    ],
)
def test_piped_input_is_not_overwritten(command, table):
    assert "overwrite the table" in shell(command).stderr
    assert table.read_text() == TABLE


def test_a_read_only_file_is_refused_before_any_other_is_written(tmp_path, capsys):
    (tmp_path / "kept").write_text("mine")
    (tmp_path / "kept").chmod(0o444)
    assert main(["analyze", "paper", "--report", "new.html", "--csv", "kept"]) == 2
    assert "read-only" in capsys.readouterr().err
    assert ((tmp_path / "kept").read_text(), (tmp_path / "new.html").exists()) == ("mine", False)


def test_a_private_file_stays_private(tmp_path):
    (tmp_path / "out").touch(0o600)
    assert write_csv("out") == 0
    assert stat.S_IMODE((tmp_path / "out").stat().st_mode) == 0o600


def test_a_fifo_is_written_into(tmp_path):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert write_csv("pipe") == 0
    assert (tmp_path / "pipe").is_fifo()
    assert b"option,x" in os.read(reader, 1000)
    os.close(reader)


def test_a_file_that_is_also_standard_output_gets_both(tmp_path):
    shell("radius analyze t.csv --max x --csv both > both")
    assert re.search("option,x.*Best: B", (tmp_path / "both").read_text(), re.S)


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP"])
def test_a_signal_during_a_write_leaves_no_draft(stop, tmp_path):
    trap = f"sys.addaudithook(lambda event, _: event == 'os.rename' and signal.raise_signal(signal.{stop}))"  # noqa: E501
    assert with_prelude(trap, "analyze", "paper", "--csv", "out").returncode < 0
    assert {path.name for path in tmp_path.iterdir()} <= {"t.csv", "out"}


@pytest.mark.parametrize("module", ["numpy", "pyarrow"])
def test_ctrl_c_during_start_up_is_quiet(module):
    trap = f"""
def trap(event, details):
    if event == "import" and details[0] == "{module}":
        try:
            signal.raise_signal(signal.SIGINT)
        except KeyboardInterrupt:  # as compiled modules do
            raise ImportError
sys.addaudithook(trap)"""
    ended = with_prelude(trap, "analyze", "t.csv", "--max", "x")
    assert (ended.returncode, ended.stderr) == (130, b"")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("radius analyze paper > /dev/full", "No space left"),
        ("radius --help > /dev/full", "No space left"),
        ("radius analyze paper >&-", "standard output is closed"),
        ("radius analyze - <&-", "standard input is closed"),
    ],
)
def test_an_unusable_stream_is_one_error(command, cause):
    ended = shell(command)
    assert (ended.returncode, ended.stderr.count("\n")) == (2, 1)
    assert cause in ended.stderr


@pytest.mark.parametrize("redirection", ["2>&-", "2>/dev/full"])
def test_notes_with_nowhere_to_go_leave_the_json_whole(redirection):
    ended = shell(f"radius analyze paper --json {redirection}")
    assert (ended.returncode, ended.stdout[:8]) == (0, '{"best":')


def test_a_file_name_that_is_not_utf_8(table, tmp_path):
    latin = table.rename(os.fsdecode(b"caf\xe9.csv"))
    assert main(["analyze", str(latin), "--max", "x", "--report", "r.html"]) == 0
    assert "Table: caf" in (tmp_path / "r.html").read_text()


def test_csv_lines_end_alike_where_text_streams_translate_them(monkeypatch):
    windows = io.TextIOWrapper(io.BytesIO(), newline="\r\n")
    monkeypatch.setattr(sys, "stdout", windows)
    assert main(["bound", "paper", "--csv"]) == 0
    assert set(re.findall(rb"\r*\n", windows.buffer.getvalue())) == {b"\r\n"}


def test_version():
    assert re.fullmatch(r"radius \d+\.\d+\.\d+\n", shell("radius --version").stdout)


def test_the_gallery_spares_a_picture_that_is_not_its_own(tmp_path):
    (tmp_path / "figure-1.png").write_text("mine")
    assert main(["gallery", "."]) == 2
    assert (tmp_path / "figure-1.png").read_text() == "mine"


def test_bare_weights_follow_the_order_of_all_the_flags(table, capsys):
    table.write_text("m,latency,accuracy\nfast,1,1\ngood,2,2\n")
    request = ["analyze", "t.csv", "--weights", "3,1"]
    assert main([*request, "--min", "latency", "--max", "accuracy"]) == 0
    assert "fast is best" in capsys.readouterr().out
    assert main([*request, "--max", "accuracy", "--min", "latency"]) == 2
    assert "--weights accuracy=3,latency=1" in capsys.readouterr().err
