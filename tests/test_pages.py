"""Every page on every preset and on odd links, without a browser."""

import json
import re
import shlex

import numpy as np
import pytest
from radius.dashboard import snippets, storage
from radius.dashboard.presets import PRESETS
from streamlit.testing.v1 import AppTest

import radius as rd
from radius.cli import main
from radius.export import csv_file

PAGES = ["explore", "expert", "calculator", "own_data"]
SCRIPT = """
from radius.dashboard import router
from radius.dashboard.views import {0}
router.state.start()
router.framed({0}.page)
"""
QUICK = {"horizon": 60, "repetitions": 4, "bound_horizon": 60}
ONE = {"objectives": ["x"], "weights": [1]}
ODD_LINKS = [
    {"options": ["only"], "means": [[0.5, 0.5]], "witness": True, "zoom": True, "picks": [0]},
    {"options": ["a", "b"], "means": [[0.5], [0.2]], **ONE, "picks": [1], "finished": True},
    {"options": ["a", "a"], "means": [[0, 0], [0, 0]], "family": "lp", "zoom": True},
    {"options": ["a", "b"], "means": [[1e6, -1e6], [-1e6, 3]], "witness": True, "zoom": True},
    {"options": ["a", "b"], "means": [[1e-300, 0], [0, 0]], "witness": True, "zoom": True},
    {"options": ["a", "b"], "means": [[2, 0], [0, 1]], "noise": "bernoulli"},
    {"options": ["a", "b"], "means": [[0.5, 1], [1, 0.5]], "thresholds": {0: 0.5}, "zoom": True},
    {"thresholds": {0: 0.9}, "witness": True, "zoom": True, "rho_star": 0.1},
    {"thresholds": {0: 0.5}, "floor": 5},
    {"weights": [0, 0]},
    {"rho_star": 1e9, "repetition": 999, "moment": 1, "sigma": 0, "correlation": 1},
    {"rho_star": 0, "horizon": 1, "repetitions": 1, "bound_horizon": 1, "policies": []},
    {"horizon": 10**10, "repetitions": 10**6, "bound_horizon": 1e300, "constant": 1e300},
    {"noise": "estimated", "covariances": [[[1]]], "pair": [1, 0]},
    {"typed": True, "gaps": "1e-9, 0", "typed_objectives": 100, "typed_sigma": 0},
    {"typed": True, "gaps": "0", "typed_rho_star": 3, "example": None},
    {"typed": True, "gaps": "nan x", "request": {"maximize": ["nope"], "where": {"no": ["x"]}}},
    {"example": "paper", "request": {"preference": "lp", "require": ["x1 >= 9"], "count": "x1"}},
    {"example": "paper", "request": {"maximize": ["x1", "x1"], "ranges": {"x1": [0, 1e-320]}}},
    {"preset": "five", "pair": [4, 2], "picks": [1, 2], "finished": True, "witness": True},
]


def opened(page, link):
    app = AppTest.from_string(SCRIPT.format(page), default_timeout=60)
    for key, value in (QUICK | link).items():
        app.query_params[key] = value if key == "preset" else json.dumps(value)
    app.session_state.explored = True  # no browser to wait for
    app.run()
    assert not app.exception
    return app


def said(app):
    return " ".join(re.sub("<.*?>", " ", element.proto.body) for element in app.get("html"))


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_shows_its_lesson_and_python_that_runs(preset, tmp_path, monkeypatch):
    app = opened("explore", {"preset": preset, "witness": True})
    assert "is best" in said(app)
    assert len(re.findall(r"\.( |$)", PRESETS[preset].lesson)) == 2
    scenario, names = app.session_state.scenario, {}
    monkeypatch.chdir(tmp_path)
    (tmp_path / "options.csv").write_bytes(csv_file(snippets.options_table(scenario)))
    exec(app.code[-1].value, names)
    assert np.array_equal(names["problem"].values, scenario.problem().values)
    assert (tmp_path / "explore.pdf").exists()


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("link", ODD_LINKS, ids=range(len(ODD_LINKS)))
def test_no_link_yields_a_traceback(page, link):
    text = said(opened(page, link))
    assert text.strip()
    assert "cannot be opened" not in text


@pytest.mark.parametrize(
    ("page", "link", "printed"),
    [
        ("calculator", {"preset": "threshold"}, "radii Δ/2 are not valid"),
        ("calculator", {"typed": True, "constant": 1}, "ln C(d) = 0"),
        ("expert", {"picks": [0, 3, 7], "finished": True}, "of 3 picks"),
        ("own_data", {}, "Best: zlib 6"),
    ],
)
def test_the_python_of_a_page_prints_what_it_shows(
    page, link, printed, capsys, tmp_path, monkeypatch
):
    app = opened(page, link)
    monkeypatch.chdir(tmp_path)
    exec(app.code[-1].value, {})
    assert printed in said(app)
    assert printed in capsys.readouterr().out


def test_a_bad_link_gets_a_message_and_the_usual_page():
    assert re.search("link cannot be opened.*Option 9 is best", said(opened("explore", {"p": 0})))


@pytest.mark.parametrize("preset", ["scalarising", "five", "epsilon"])
def test_a_large_simulation_is_refused_with_its_command(preset, capsys, tmp_path, monkeypatch):
    app = opened("explore", {"preset": preset, "horizon": 10**7})
    assert "too large for the page" in said(app)
    scenario = app.session_state.scenario
    monkeypatch.chdir(tmp_path)
    (tmp_path / "options.csv").write_bytes(csv_file(snippets.options_table(scenario)))
    assert main([*shlex.split(app.code[0].value)[1:], "--horizon=50", "--json"]) == 0
    regret = json.loads(capsys.readouterr().out)["policies"]["mvn-ts"]["regret"]
    run = rd.simulate(scenario.problem(), scenario.noise_model(), horizon=50, repetitions=4)
    assert regret == pytest.approx(run.mean_regret)


def test_minimising_proposition_1_moves_both_controls():
    app = opened("calculator", {"typed": True})
    next(button for button in app.button if "Minimise" in button.label).click().run()
    scenario = app.session_state.scenario
    assert (scenario.typed_rho_star, scenario.r_share) == pytest.approx((0.1, 0.3095), abs=1e-3)


def test_a_scenario_file_opens():
    app = opened("explore", {})
    content = storage.to_file(PRESETS["kink"].scenario.changed(horizon=50))
    app.file_uploader("scenario-file-0").set_value(("s.json", content, "application/json")).run()
    assert "A is best" in said(app)
    app.file_uploader("scenario-file-1").set_value(("s.json", b"[]", "application/json")).run()
    assert "not a scenario file" in said(app)


def test_a_lesson_leaves_with_its_instance_and_a_threshold_with_its_family():
    app = opened("explore", {"preset": "epsilon"})
    assert "the highest x2 wins" in said(app)
    app.selectbox("family-0").select("linear").run()
    assert "the highest x2 wins" not in said(app)
    assert app.session_state.scenario.thresholds == {}
