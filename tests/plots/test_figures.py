import pandas as pd
import pytest
from synthetic_runs import cases_for_every_figure, exhibits, figure_of, sortbench_plot, table_of, texts_in, write_run

from plots.figures.ablation import ablation, shapes_in
from plots.figures.draw import all_exhibits, draw_all
from plots.figures.layout import Layout
from plots.figures.palette import looks_for
from plots.figures.style import laid_out
from plots.figures.sweeps import entropy_per_bit
from plots.results.collection import load
from plots.results.steps import CUB_PASS, pass_times

THROUGHPUT = "throughput-u32-keys-uniform"


def drawn(folder, stem, **layout):
    return figure_of(exhibits(folder)[stem], **layout)


def test_figures_are_drawn_as_png_and_pdf(tmp_path):
    write_run(tmp_path, [{"n": n, "speedup": 1.5, "steps": [("sort", 1)]} for n in (512, 1024)])
    paths = list(draw_all(all_exhibits(load([tmp_path])), Layout(), tmp_path))
    assert {f"{kind}-u32-keys-uniform" for kind in ("throughput", "speedup", "passes")} <= {path.stem for path in paths}
    assert all(path.read_bytes().startswith(b"\x89PNG") for path in paths)
    assert all(path.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for path in paths)


def test_the_emulator_gets_no_speed_up_figure(small_run):
    assert {stem.split("-")[0] for stem in exhibits(small_run)} == {
        "throughput",
        "passes",
        "entropy",
        "bandwidth",
        "memory",
    }


def test_segment_lengths_get_a_figure(sortbench, tmp_path):
    sortbench("bench", "--n", 999, "--segments", "fixed:8,fixed:64,uniform:9", "--samples", 1, "--out", tmp_path)
    found = exhibits(tmp_path)
    assert set(found["segments-u32-keys-uniform"].rows["segments"]) == {"fixed:8", "fixed:64"}
    assert set(found["mixed-segments-u32-keys-uniform-segments-uniform-9"].rows["segments"]) == {"uniform:9"}


def test_rows_get_figures_of_speed_and_of_speed_up_over_the_fastest_cub(tmp_path):
    rows = {"type": "bf16", "bits": "0:16", "values": "index64", "buffers": "kept"}
    times = {32: {"auto": 1, "cub": 3}, 500: {"auto": 2, "cub": 9, "cub-per-segment": 4}}
    cases = [
        rows
        | {"segments": f"rows:{length}", "algorithm": name, "times": [ms], "speedup": sorted(cell.values())[1] / ms}
        for length, cell in times.items()
        for name, ms in cell.items()
    ]
    found = exhibits(write_run(tmp_path, cases))
    words = "bf16-keys-64-bit-indices-uniform-input-kept"
    assert table_of(found[f"row-speedup-{words}"])[1:] == [["rows:32", "3.00"], ["rows:500", "2.00"]]
    assert {"keys per row", "cub-per-segment"} <= set(texts_in(figure_of(found[f"rows-{words}"])))
    assert not any(stem.startswith("mixed") for stem in found)


def test_a_figure_shows_the_summarys_rates_and_names_the_emulator(small_run):
    rows = load([small_run]).summary.query("dist == 'uniform'")
    figure = drawn(small_run, THROUGHPUT)
    line = next(line for line in figure.axes[0].lines if line.get_label() == "prefix")
    assert list(line.get_ydata()) == list(rows.query("algorithm == 'prefix'")["gkeys_per_s"])
    assert "Not GPU measurements: CPU emulator times" in texts_in(figure)


def test_cubs_launches_are_summed_into_passes():
    names = ["memset", "Histogram", *["memset", CUB_PASS] * 8]
    rows = pd.DataFrame({"step": range(len(names)), "name": names, "ms": 1.0, "bits": "0:32"})
    assert pass_times(rows) == [("memset", 9), ("Histogram", 1), *[(CUB_PASS, 2)] * 4]


def test_entropies_are_the_published_ones():
    assert [round(entropy_per_bit(f"entropy:{q}"), 3) for q in range(1, 6)] == [1, 0.811, 0.544, 0.337, 0.201]


def test_no_two_algorithms_share_a_look():
    looks = looks_for(f"mine-{i}" for i in range(40))
    assert len(set(looks.values())) == len(looks) > 40


def test_a_plug_in_keeps_its_look_beside_other_sorts():
    assert looks_for(["mine"])["mine"] == looks_for(["auto", "mine", "thrust"])["mine"]


def test_two_gpus_share_a_figure_and_each_l2_is_marked_where_the_input_fills_it(tmp_path):
    for device, l2_bytes in (("A", 2**20), ("B", 2**22)):
        cases = [{"n": n, "values": "u32"} for n in (2**15, 2**20)]
        write_run(tmp_path / device, cases, device=device, l2_bytes=l2_bytes)
    lines = drawn(tmp_path, "throughput-u32-keys-u32-values-uniform").axes[0].lines
    assert [line.get_label() for line in lines[:2]] == ["auto, A", "auto, B"]
    assert lines[0].get_color() == lines[1].get_color()
    assert lines[0].get_linestyle() != lines[1].get_linestyle()
    assert [line.get_xdata()[0] for line in lines[2:]] == [2**17, 2**19]


def test_the_control_has_a_panel_of_its_own(tmp_path):
    speedups = {"auto": 2, "cub-control": 1.01}
    write_run(tmp_path, [{"algorithm": name, "speedup": speedup} for name, speedup in speedups.items()])
    panels = drawn(tmp_path, "speedup-u32-keys-uniform").axes
    assert [{axes.lines[1].get_label(): axes.lines[1].get_ydata()[0]} for axes in panels] == [
        {"auto": 2},
        {"cub-control": 1.01},
    ]


def test_bandwidth_is_the_copys_time_over_a_passs_and_leaves_out_short_steps(tmp_path):
    steps = [("memset", 3), ("count", 0.8), ("scan", 0.001), ("move", 2), ("move", 0), ("move", 6)]
    write_run(tmp_path, [{"algorithm": "mine", "steps": steps}, {"algorithm": "copy", "steps": [("copy", 0.5)] * 2}])
    rows = exhibits(tmp_path)["bandwidth-u32-keys-uniform"].rows
    assert rows[["kernel", "passes", "share"]].to_numpy().tolist() == [["count", 1, 1.25], ["move", 2, 0.25]]


def test_names_that_differ_only_in_punctuation_get_files_of_their_own(tmp_path):
    write_run(
        tmp_path, [{"dist": f"file:{name}", "n": n} for name in ("a+b", "A&b", "../" + "鍵" * 200) for n in (1, 2)]
    )
    stems = [stem for stem in exhibits(tmp_path) if stem.startswith("throughput")]
    assert len({stem.lower() for stem in stems}) == 3
    assert all("/" not in stem and len(stem.encode()) < 250 for stem in stems)


def test_a_kernel_that_may_have_been_idle_or_that_beats_the_copy_gets_no_bar(tmp_path):
    steps = [("idle", 0.004), ("move", 0.012)]
    write_run(tmp_path / "small", [{"steps": steps}, {"algorithm": "copy", "steps": [("copy", 0.003)]}])
    assert list(exhibits(tmp_path / "small")["bandwidth-u32-keys-uniform"].rows["kernel"]) == ["move"]
    write_run(
        tmp_path / "large", [{"steps": [("count", 3), ("move", 8)]}, {"algorithm": "copy", "steps": [("copy", 4)]}]
    )
    bars = drawn(tmp_path / "large", "bandwidth-u32-keys-uniform").axes[0].patches
    assert [bar.get_width() for bar in bars] == [0, 0.5]


def test_a_kernel_keeps_its_colour_across_sorts_and_the_path_is_named(tmp_path):
    fallback = {"steps": [("sample", 1), ("pass", 4)], "path": "onesweep|hybrid"}
    write_run(tmp_path, [fallback, {"algorithm": "onesweep", "steps": [("pass", 4)], "path": "onesweep"}])
    axes = drawn(tmp_path, "passes-u32-keys-uniform").axes[0]
    (sample, shared), (alone,) = (bar.get_facecolor().tolist() for bar in axes.collections)
    assert shared == alone != sample
    assert [label.get_text() for label in axes.get_yticklabels()] == ["auto\nvia onesweep or hybrid", "onesweep"]


@pytest.mark.parametrize(
    ("last_ms", "points", "key"), [(1.01, [], "hybrid: as auto"), (2, [1024], "hybrid, if not as auto")]
)
def test_hybrid_is_drawn_only_where_it_differs_from_auto(tmp_path, last_ms, points, key):
    hybrid = [{"algorithm": "hybrid", "n": n, "times": [ms]} for n, ms in ((512, 1), (1024, last_ms))]
    write_run(tmp_path, [{"n": 512}, {}, *hybrid])
    figure = drawn(tmp_path, THROUGHPUT)
    assert [x for line in figure.axes[0].lines[1:] for x, y in line.get_xydata() if y > 0] == points
    assert key in texts_in(figure)


@pytest.mark.parametrize(("speedup", "printed"), [(2.5, "2.50"), (None, "0.00102")])
def test_the_heat_map_prints_what_its_colours_show(tmp_path, speedup, printed):
    write_run(tmp_path, [{"dist": dist, "speedup": speedup} for dist in ("zipf", "sorted")])
    axes = drawn(tmp_path, "distributions-u32-keys").axes[0]
    assert [text.get_text() for text in axes.texts] == [printed] * 2
    assert axes.collections[0].get_array().ravel().tolist() == pytest.approx([float(printed)] * 2, rel=0.01)


@pytest.mark.parametrize("width", [3.3, 6.8])
def test_every_figure_fits_its_width_and_keeps_its_warning_without_titles(tmp_path, width):
    sorts = [{"algorithm": name} for name in ("auto", "cub", "cub-segmented-radix", "a plug-in with a long name")]
    write_run(tmp_path, cases_for_every_figure(sorts), device="SIMULATED X", cub_version="3.0.1")
    for stem, exhibit in exhibits(tmp_path).items():
        figure = laid_out(exhibit.figure, exhibit.rows, Layout(width, log=width < 5, titles=False))
        assert figure.get_figwidth() == width
        box = figure.get_tightbbox()
        assert box.x0 >= 0 and box.x1 <= width, stem
        assert figure.texts[0].get_text() == "Not GPU measurements: modelled times", stem


def test_draw_says_what_it_leaves_out(tmp_path):
    write_run(tmp_path, [{"n": 512}, {}, {"order": "desc"}])
    said = sortbench_plot("draw", tmp_path).stderr
    assert "1 of the 3 cases, such as auto on u32 keys, uniform, order desc, n = 2^10" in said


def test_an_ablation_draws_the_best_shape_at_each_value_and_tells_of_a_wrong_one(tmp_path):
    shapes = {"256x16-8.present": 2, "256x24-8": 1, "512x16-8": 4}
    cases = [{"algorithm": f"onesweep-{shape}", "n": 10**6, "times": [ms]} for shape, ms in shapes.items()]
    write_run(tmp_path, [*cases, {"algorithm": "onesweep-512x24-8", "n": 10**6, "status": "wrong"}])
    figure = ablation(shapes_in(load([tmp_path]).summary), Layout())
    assert figure.axes[0].lines[1].get_xydata().tolist() == [[256, 1], [512, 0.25]]
    assert "onesweep-512x24-8 was WRONG in 1 of 1 case" in texts_in(figure)
