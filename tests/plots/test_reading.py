import shutil

import pandas as pd
import pytest
from synthetic_runs import data_file, write_run

from plots.errors import BadInput
from plots.results.collection import load
from plots.stats import stats_lines

FILES = ["summary.csv", "samples.csv", "passes.csv"]


@pytest.fixture
def run(small_run, tmp_path):
    return shutil.copytree(small_run, tmp_path / "run")


def rewrite(path, change, **settings):
    change(pd.read_csv(path)).to_csv(path, index=False, **settings)


def read_all(*folders):
    """A text that rests on all three files."""
    return list(stats_lines(load(folders)))


def test_the_newest_run_of_each_case_wins(small_run, run):
    rewrite(run / "summary.csv", lambda table: table.query("n == 512").assign(run="29990101T000000.000Z", median_ms=7))
    summary = load([run, small_run]).summary
    assert len(summary) == len(load([small_run]).summary)
    assert ((summary["median_ms"] == 7) == (summary["n"] == 512)).all()


@pytest.mark.parametrize("name", FILES)
def test_a_file_that_a_spreadsheet_saved_reads_the_same(small_run, run, name):
    rewrite(run / name, lambda t: t[::-1], sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n")
    header, *lines = (run / name).read_bytes().splitlines()
    (run / name).write_bytes(b"\r\n".join([header, b"", b";" * header.count(b";"), *lines]))
    assert read_all(run) == read_all(small_run)


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "sep=;\r\n" + text.replace(",", ";"),
        lambda text: '\ufeff"sep=,"\n' + text,
        lambda text: "Results of Monday,,,\n\n" + text,
        lambda text: text.replace(",", "\t"),
        lambda text: text.replace(",", ", "),
        lambda text: text.replace("\n", "\r"),
        str.upper,
        str.lower,
        str.title,
    ],
)
def test_a_summary_that_was_saved_again_reads_the_same(tmp_path, change):
    cases = [{"algorithm": "MySort"} | data_file("a/Keys.npy", "f"), {"status": "wrong"}]
    facts = {"plugins": [{"algorithms": ["MySort"]}], "command": ["sortbench", "--input", "a/Keys.npy"]}
    write_run(tmp_path, cases, run="20270101T000000.000Z", **facts)
    before = read_all(tmp_path)
    (tmp_path / "summary.csv").write_bytes(change((tmp_path / "summary.csv").read_text()).encode())
    assert read_all(tmp_path) == before


def test_file_names_may_be_in_another_letter_case(small_run, run):
    for path in list(run.iterdir()):
        path.rename(run / path.name.upper())
    assert read_all(run) == read_all(small_run)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_another_encoding_is_named_as_the_cause(tmp_path, encoding):
    path = write_run(tmp_path, [{"algorithm": "\u00e9"}]) / "summary.csv"
    path.write_text(path.read_text(encoding="utf-8"), encoding=encoding)
    with pytest.raises(BadInput, match="UTF-8"):
        load([tmp_path])


def test_format_2_without_its_status_is_refused(tmp_path):
    rewrite(write_run(tmp_path, [{}]) / "summary.csv", lambda table: table.drop(columns="status"))
    with pytest.raises(BadInput, match="lacks the column status"):
        load([tmp_path])


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: table.drop(columns="median_ms"), "lacks the column median_ms"),
        (lambda table: table.assign(n="2.68E+08"), "line 2: n is '2.68E"),
        (lambda table: table.assign(algorithm=""), "line 2: algorithm is empty"),
        (lambda table: table.assign(bits="00:32:00"), "takes it for a time"),
        (lambda table: table.assign(q1_ms="soon"), "q1_ms is 'soon'"),
        (lambda table: table.assign(median_ms=""), "line 2: median_ms is empty"),
        (lambda table: table.assign(scratch_bytes="9,727"), "scratch_bytes is '9,727', not a whole number"),
        (lambda table: table.rename(columns={"q1_ms": "N"}), "repeats the column n"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(run, change, cause):
    rewrite(run / "summary.csv", change)
    with pytest.raises(BadInput, match=cause):
        load([run])


def test_a_later_format_is_refused(run):
    (run / "run.json").write_text('{"format_version": 4}')
    with pytest.raises(BadInput, match="format version 4"):
        load([run])


def test_missing_samples_are_refused(run):
    rewrite(run / "samples.csv", lambda table: table[1:])
    with pytest.raises(BadInput, match="holds 1 of the 2 samples"):
        read_all(run)


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("cut_after", [b'"', b'"\xc3', b"0:3", b"1024,any,", b",1e-"])
@pytest.mark.parametrize("version", [1, 2])
def test_a_killed_run_reads_without_its_unfinished_case(tmp_path, name, cut_after, version):
    unfinished = {"algorithm": "\u00e9,", "times": [1e-5], "steps": [("sort", 1e-5)]}
    whole = write_run(tmp_path / "whole", [{}], version=version)
    killed = write_run(tmp_path / "killed", [{}, unfinished], version=version)
    data = (killed / name).read_bytes()
    (killed / name).write_bytes(data[: data.index(cut_after, data.rindex(b"\n", 0, -1)) + len(cut_after)])
    if name != "summary.csv":
        shutil.copy(whole / "summary.csv", killed)
    assert read_all(killed) == read_all(whole)


@pytest.mark.parametrize("version", [1, 2])
def test_a_whole_last_line_needs_no_line_break(tmp_path, version):
    write_run(tmp_path, [{"steps": [("sort", 1)]}], version=version)
    before = read_all(tmp_path)
    for name in FILES:
        (tmp_path / name).write_text((tmp_path / name).read_text().rstrip("\n"))
    assert read_all(tmp_path) == before


def test_a_resumed_runs_rows_win_over_leftovers(tmp_path):
    left, finished = {"times": [9] * 5, "steps": [("sort", 9)]}, {"times": [1, 2, 3], "steps": [("sort", 2)]}
    whole = write_run(tmp_path / "whole", [finished], run="2")
    same_folder = write_run(tmp_path / "same", [left, finished], run="2")
    shutil.copy(whole / "summary.csv", same_folder)
    later = write_run(tmp_path / "later", [left], run="3")
    (later / "summary.csv").write_text("run,dev")
    assert read_all(same_folder) == read_all(whole, later) == read_all(whole)


def test_a_name_loses_the_apostrophe_that_guards_it_and_its_control_characters_are_spelled_out(tmp_path):
    write_run(tmp_path, [{"algorithm": name} for name in ("'=sum", "'tis", "a\x1b[2J\nb")])
    assert list(load([tmp_path]).summary["algorithm"]) == ["=sum", "'tis", r"a\x1b[2J\nb"]


def test_every_case_that_bench_accepts_can_be_read(sortbench, tmp_path):
    words = ["--algo", "auto", "--n", "0,1,50", "--bits", "0:0,5:5,0:9,31:32", "--samples", 1, "--warmup", 0]
    sortbench("bench", *words, "--out", tmp_path)
    results = load([tmp_path])
    assert set(results.summary["bits"]) == {"0:0", "5:5", "0:9", "31:32"}
    assert len(results.times) == 12
