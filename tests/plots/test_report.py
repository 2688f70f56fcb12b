import base64
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest
from synthetic_runs import KINDS, cases_for_every_figure, sortbench_plot, write_run

from plots.figures.layout import Layout
from plots.report.contents import write_report
from plots.report.latex import escape
from plots.results.collection import load

ODD = r"""_<script>$\x{ & 100% #~^"[*]--鍵"""
WARNING = "Not GPU measurements"


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed((folder / "report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Of a run that fills every section, with an odd name wherever a name can stand."""
    sorts = [{"algorithm": name, "path": ODD} for name in (ODD, f"[{ODD}", "cub", "cub-control")]
    cases = cases_for_every_figure(sorts, ODD)
    folder = write_run(tmp_path_factory.mktemp("run"), cases, device=f"SIMULATED {ODD}", command=[ODD], commit=ODD)
    assert sortbench_plot("report", folder).stderr == ""
    return folder / "report"


def test_every_section_has_its_figure_and_table(report):
    figures = {path.stem for path in (report / "figures").glob("*.pdf")}
    assert {stem.split("-")[0] for stem in figures} == KINDS
    assert {path.stem for path in (report / "tables").iterdir()} == figures | {"machine", "summary", "summary-rivals"}
    assert "No data" not in Page(report).text


def test_the_page_stands_alone_and_names_stay_text(report):
    page = Page(report)
    assert all(link.startswith(("#", "data:")) for link in page.links)
    assert "script" not in page.tags and ODD in page.text


def test_simulated_times_are_labelled_in_the_page_and_every_figure_and_table(report):
    page = Page(report)
    pictures = [base64.b64decode(link.partition(",")[2]).decode() for link in page.links if "svg" in link[:20]]
    tables = [path.read_text(encoding="utf-8") for path in (report / "tables").iterdir()]
    captions = re.findall("<caption>.*</caption>", (report / "report.html").read_text(encoding="utf-8"))
    assert len(pictures) == len(KINDS) and len(captions) > len(tables)
    assert all(
        f"{WARNING}: modelled times" in text
        for text in [page.text.partition("Summary")[0], *pictures, *tables, *captions]
    )


def test_latex_gets_no_command_from_a_name():
    assert escape(r"[a_b]\x--2²⁸ é鍵") == r"{[}a\_b{]}\textbackslash{}x-{}-2$^{28}$ é\textbackslash{}u9375"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_tables_compile(report, tmp_path):
    inputs = "".join(f"\\input{{{path}}}\n\n" for path in (report / "tables").iterdir())
    source = f"\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{inputs}\\end{{document}}\n"
    (tmp_path / "paper.tex").write_text(source)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace", check=False)
    assert done.returncode == 0, done.stdout


def test_a_section_without_data_says_so(tmp_path):
    write_run(tmp_path, [{"n": 0}], device="emulator", timer="emulator")
    sortbench_plot("report", tmp_path, "--out", tmp_path / "out")
    text = Page(tmp_path / "out").text
    assert text.count("No data: this needs") == 14 and f"{WARNING}: CPU emulator times" in text


def test_cases_that_took_no_time_are_listed_but_not_drawn(tmp_path):
    idle = [{"n": n, "bits": "0:0", "times": [0, 0, 0]} for n in (1, 50)]
    write_run(tmp_path / "run", [*idle, {}])
    assert "3 cases" in write_report(load([tmp_path]), Layout(), tmp_path / "report").read_text()
    drawn = {path.stem for path in (tmp_path / "report/figures").iterdir()}
    assert drawn == {"throughput-u32-keys-uniform", "memory-u32-keys-uniform"}
