import shutil

import pandas as pd
import pytest

from plots.csv_file import BadResults
from plots.figures import draw_all
from plots.rates import entropy_per_bit, throughput_by_count
from plots.results import load
from plots.steps import CUB_PASS, pass_times


@pytest.fixture
def run(small_run, tmp_path):
    return shutil.copytree(small_run, tmp_path / "run")


def rewrite(path, change, **settings):
    change(pd.read_csv(path)).to_csv(path, index=False, **settings)


def test_every_kind_of_figure_is_drawn_as_png_and_pdf(run, tmp_path):
    rewrite(run / "summary.csv", lambda table: table[table["dist"] == "uniform"].assign(speedup_vs_cub=1.5))
    drawn = list(draw_all(load([run]), tmp_path))
    assert [path.stem for path in drawn] == [f"{kind}-u32-keys-uniform" for kind in ("throughput", "speedup", "passes")]
    assert all(path.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for path in drawn)


def test_the_emulator_gets_no_speed_up_figure(small_run, tmp_path):
    kinds = {path.stem.split("-")[0] for path in draw_all(load([small_run]), tmp_path)}
    assert kinds == {"throughput", "passes", "entropy"}


def test_segment_lengths_get_a_figure(sortbench, tmp_path):
    sortbench("bench", "--n", 999, "--segments", "fixed:8,fixed:64,uniform:9", "--samples", 1, "--out", tmp_path)
    assert "segments-u32-keys-uniform" in [path.stem for path in draw_all(load([tmp_path]), tmp_path)]


def test_a_figure_shows_the_summarys_rates_and_names_the_emulator(small_run):
    rows = load([small_run]).summary.query("dist == 'uniform'")
    figure = throughput_by_count(rows, "n", "keys")
    line = next(line for line in figure.axes[0].lines if line.get_label() == "prefix")
    assert list(line.get_ydata()) == list(rows.query("algorithm == 'prefix'")["gkeys_per_s"])
    assert "emulator" in figure.texts[0].get_text()


def test_the_newest_run_of_each_case_wins(small_run, run):
    rewrite(run / "summary.csv", lambda table: table.query("n == 512").assign(run="29990101T000000.000Z", median_ms=7))
    summary = load([run, small_run]).summary
    assert len(summary) == len(load([small_run]).summary)
    assert ((summary["median_ms"] == 7) == (summary["n"] == 512)).all()


def test_a_file_that_a_spreadsheet_saved_reads_the_same(small_run, run):
    rewrite(run / "summary.csv", lambda t: t, sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n")
    pd.testing.assert_frame_equal(load([run]).summary, load([small_run]).summary)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda table: table.drop(columns="median_ms"), "lacks the column median_ms"),
        (lambda table: table.assign(n="2.68E+08"), "line 2: n is '2.68E"),
        (lambda table: table.assign(algorithm=""), "line 2: algorithm is empty"),
        (lambda table: table.assign(q1_ms="soon"), "q1_ms is 'soon'"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(run, change, cause):
    rewrite(run / "summary.csv", change)
    with pytest.raises(BadResults, match=cause):
        load([run])


def test_a_later_format_is_refused(run):
    (run / "run.json").write_text('{"format_version": 2}')
    with pytest.raises(BadResults, match="format version 2"):
        load([run])


def test_cubs_launches_are_summed_into_passes():
    names = ["memset", "Histogram", *["memset", CUB_PASS] * 8]
    rows = pd.DataFrame({"step": range(len(names)), "name": names, "ms": 1.0, "bits": "0:32"})
    assert pass_times(rows) == [("memset", 9), ("Histogram", 1), *[(CUB_PASS, 2)] * 4]


def test_entropies_are_the_published_ones():
    assert [round(entropy_per_bit(f"entropy:{q}"), 3) for q in range(1, 6)] == [1, 0.811, 0.544, 0.337, 0.201]
