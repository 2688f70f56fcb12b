"""The figure of strong and weak scaling."""

from synthetic_runs import exhibits, figure_of, table_of, texts_in, write_run


def scaling_of(folder, cells, **columns):
    cases = [
        {"launch": "mpi", "ranks": ranks, "n": n, "algorithm": name, "times": [ms * n / ranks / 1e6]} | columns
        for ranks, n in cells
        for name, ms in (("auto", 1), ("cub", 2))
    ]
    return [exhibit for exhibit in exhibits(write_run(folder, cases)).values() if exhibit.kind == "scaling"]


def test_one_figure_shows_strong_and_weak_scaling(tmp_path):
    (found,) = scaling_of(tmp_path, [(1, 1024), (2, 1024), (4, 1024), (2, 2048), (4, 4096), (4, 99)])
    assert table_of(found)[1:] == [
        ["strong: 2¹⁰ keys in all", "auto", "1.00", "2.00", "4.00"],
        ["strong: 2¹⁰ keys in all", "cub", "0.500", "1.00", "2.00"],
        ["weak: 2¹⁰ keys a rank", "auto", "1.00", "2.00", "4.00"],
        ["weak: 2¹⁰ keys a rank", "cub", "0.500", "1.00", "2.00"],
    ]
    for width in (3.3, 6.8):
        assert {"ideal", "cub", "weak: 2¹⁰ keys a rank"} <= set(texts_in(figure_of(found, width=width)))


def test_one_number_of_ranks_is_no_scaling(tmp_path):
    assert scaling_of(tmp_path, [(4, 1024), (4, 2048)]) == []


def test_wrong_results_are_drawn_as_such(tmp_path):
    (found,) = scaling_of(tmp_path, [(1, 1024), (2, 1024)], status="wrong")
    assert "auto: wrong" in texts_in(figure_of(found))
