"""A wrong result, and a time that was taken unblocked, are told wherever the sort is shown."""

import re

import pytest
from conftest import build_plugin
from synthetic_runs import (
    KINDS,
    cases_for_every_figure,
    exhibits,
    figure_of,
    sortbench_plot,
    table_of,
    texts_in,
    write_run,
)

from plots.compare import Side, compare
from plots.figures.layout import Layout
from plots.report.contents import write_report
from plots.results.collection import load
from plots.results.selection import Selection
from plots.stats import stats_lines
from plots.summary import summary_text

OLD_MS = 0.000333  # gives 3.08 Gkeys/s on 1024 keys
UNBLOCKED = "Timed unblocked, so launch gaps count"


def mine(**more):
    return {"algorithm": "mine", "times": [OLD_MS] * 3, "speedup": 3.08, "steps": [("old_kernel", 3.08)]} | more


def compared(old, new):
    return compare(Side("OLD", load([old])), Side("NEW", load([new])), 0.02)


@pytest.mark.parametrize(
    ("status", "note"), [("wrong", "mine was WRONG in 14 of 14"), ("failed", "mine FAILED in 14 of 14")]
)
def test_a_broken_sort_shows_as_such_in_every_figure_and_table_and_loses_its_old_rate(tmp_path, status, note):
    write_run(tmp_path / "old", cases_for_every_figure([mine(), {"algorithm": "cub"}]))
    write_run(tmp_path / "new", cases_for_every_figure([mine(status=status), {"algorithm": "cub"}]), run="2")
    found = exhibits(tmp_path)
    assert {stem.split("-")[0] for stem in found} == KINDS
    for stem, exhibit in found.items():
        texts, cells = texts_in(figure_of(exhibit)), [cell for row in table_of(exhibit) for cell in row]
        assert {status, f"mine: {status}"} & set(texts) and status in cells, stem
        assert f"{note} cases" in texts and f"{note} cases" in exhibit.notes(), stem
        assert not re.search("3.08|old_kernel", " ".join(texts + cells)), stem
    results = load([tmp_path])
    for text in (summary_text(results), "\n".join(stats_lines(results))):
        assert note in text and re.search(f"mine .* {status}", text) and "3.0" not in text


def test_a_sort_that_is_wrong_in_one_case_bears_the_note_on_its_others(tmp_path):
    write_run(tmp_path, [mine(n=512), mine(), mine(order="desc", status="wrong")])
    assert "mine was WRONG in 1 of 3 cases" in exhibits(tmp_path)["throughput-u32-keys-uniform"].notes()


def test_a_run_with_no_right_case_gives_a_report_that_says_so(tmp_path):
    write_run(tmp_path, [mine(status="wrong", n=n) for n in (512, 1024)])
    done = sortbench_plot("report", tmp_path)
    assert done.stderr == "sortbench-plot: mine was WRONG in 2 of 2 cases\n"
    assert "mine was WRONG" in (tmp_path / "report/report.html").read_text().partition("<nav>")[0]
    assert "mine & wrong & wrong" in (tmp_path / "report/tables/throughput-u32-keys-uniform.tex").read_text()


def test_a_sort_that_was_mended_gets_its_rate_back(tmp_path):
    old, new = write_run(tmp_path / "old", [mine(status="wrong")]), write_run(tmp_path / "new", [mine()], run="2")
    assert list(load([tmp_path]).summary["faults"]) == [""]
    assert compared(old, new).wrong == 0 and "1 fixed" in compared(old, new).text


def test_compare_fails_on_a_wrong_sort_with_no_option(tmp_path):
    old = write_run(tmp_path / "runs/old", [mine()])
    write_run(tmp_path / "runs/new", [mine(status="wrong")], run="2")
    assert re.search(r"mine +wrong", sortbench_plot("compare", old, tmp_path / "runs", status=1).stdout)
    assert compared(old, write_run(tmp_path / "more", [mine(), mine(n=5, status="failed")])).wrong == 1


def test_a_wrong_baseline_gives_no_speed_up(tmp_path):
    write_run(tmp_path / "old", [mine(), {"algorithm": "rival"}])
    write_run(tmp_path / "new", [{"algorithm": "rival", "status": "wrong"}], run="2")
    assert load([tmp_path], Selection(baseline="rival")).summary["speedup"].isna().all()


@pytest.mark.parametrize("version", [1, 2])
def test_unblocked_times_are_marked_in_the_report_and_its_tables(tmp_path, version):
    write_run(tmp_path, [mine(unblocked=1), {"algorithm": "cub", "speedup": 1}], version=version)
    results = load([tmp_path])
    assert f"{UNBLOCKED}: mine" in write_report(results, Layout(), tmp_path).read_text().partition("<nav>")[0]
    for stem in ("summary", "throughput-u32-keys-uniform"):
        table = (tmp_path / "tables" / f"{stem}.tex").read_text()
        assert "3.08{*}" in table and f"{UNBLOCKED}: mine" in table
    assert f"{UNBLOCKED}: mine" in texts_in(figure_of(exhibits(tmp_path)["throughput-u32-keys-uniform"]))


def test_a_speed_up_over_an_unblocked_baseline_is_marked_though_the_baseline_is_not_shown(tmp_path):
    write_run(tmp_path, [mine(), {"algorithm": "cub", "speedup": 1, "unblocked": 1}])
    exhibit = exhibits(tmp_path, algorithms=["mine"])["speedup-u32-keys-uniform"]
    assert table_of(exhibit)[1][1].endswith("*") and f"* {UNBLOCKED}: cub" in exhibit.notes()


def test_the_path_and_the_caveat_reach_stats_and_compare(tmp_path):
    old = write_run(tmp_path / "old", [{"path": "hybrid"}])
    new = write_run(tmp_path / "new", [{"path": "onesweep|hybrid", "unblocked": 1}], run="2")
    assert "NEW unblocked; path hybrid -> onesweep or hybrid" in compared(old, new).text
    assert "unblocked; path onesweep or hybrid" in "\n".join(stats_lines(load([new])))


def test_a_plug_in_that_breaks_between_two_runs_of_bench(sortbench, tmp_path):
    for definitions, status in (([], 0), (["MORE_FIELDS=.sort = leave_unsorted"], 1)):
        plugin = build_plugin(tmp_path / "mine.so", "single.c", *definitions)
        sortbench("bench", "--plugin", plugin, "--algo", "mine", "--n", 99, "--out", tmp_path / "runs", status=status)
    assert table_of(exhibits(tmp_path)["throughput-u32-keys-uniform"])[1] == ["mine", "wrong"]
    assert compared(min((tmp_path / "runs").iterdir()), tmp_path / "runs").wrong == 1
