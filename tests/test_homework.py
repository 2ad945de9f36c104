"""Homework, solved from the printed sheets alone and set against the key."""

import csv
import math
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, product

import pytest

from radius import InputError
from radius.teaching import homework_exercises
from radius.teaching.homework import write_homework
from radius.teaching.homework_exercises import Question, Sheet, draw_sheets
from radius.teaching.homework_page import sheet_page

STUDENTS = 60
NUMBER = r"(\d+(?:\.\d+)?)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_homework(tmp_path_factory.mktemp("class"), STUDENTS, seed=7).parent


@pytest.fixture(scope="module")
def key(folder):
    """Return the key's rows by sheet and exercise."""
    rows = defaultdict(list)
    with (folder / "key.csv").open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            rows[int(row["sheet"]), int(row["exercise"])].append(row)
    return rows


@pytest.fixture(scope="module")
def printed(folder):
    """Return the HTML of each exercise by sheet and exercise."""
    return {
        (sheet, place): html
        for sheet in range(1, STUDENTS + 1)
        for place, html in enumerate(
            (folder / f"sheet-{sheet:02}.html").read_text("utf-8").split("<h2>Exercise")[1:], 1
        )
    }


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def read(pattern, html):
    found = re.search(pattern, html)
    return [Fraction(text.replace(",", "")) for text in found.groups()] if found else None


def means_of(html):
    rows = re.findall(rf">([A-Z])</th><td>{NUMBER}</td><td>{NUMBER}</td>", html)
    return {name: (Fraction(first), Fraction(second)) for name, first, second in rows}


def score_of(html):
    if weights := read(rf"f\(x\) = {NUMBER}·x₁ \+ {NUMBER}·x₂", html):
        return lambda x, y: weights[0] * x + weights[1] * y
    if weights := read(rf"f\(x\) = max\({NUMBER}·x₁, {NUMBER}·x₂\)", html):
        return lambda x, y: max(weights[0] * x, weights[1] * y)
    (threshold,) = read(rf"f\(x\) = x₂ if x₁ ≥ {NUMBER}, and 0 otherwise", html)
    return lambda x, y: y if x >= threshold else 0


def ranked(html):
    means, score = means_of(html), score_of(html)
    return sorted(means, key=lambda name: score(*means[name]), reverse=True)


def is_valid(html, radii):
    """Try every ball's centre, edges and corners, just inside it, in exact arithmetic."""
    means, score = means_of(html), score_of(html)

    def scores(name):
        reach = radii.get(name, 0) * (1 - Fraction(1, 10**9))
        x, y = means[name]
        return [score(x + i * reach, y + j * reach) for i, j in product((-1, 0, 1), repeat=2)]

    best, *rivals = ranked(html)
    return min(scores(best)) > max(max(scores(rival)) for rival in rivals)


@pytest.mark.parametrize("place", [1, 2, 3])
def test_each_radius_in_the_key_is_valid_and_the_largest(printed, key, place):
    for sheet in range(1, STUDENTS + 1):
        html, (winner, *rows) = printed[sheet, place], key[sheet, place]
        order, (given,) = ranked(html), read(rf"Let ρ⋆ = {NUMBER}", html)
        assert winner["answer"] == order[0]
        answers = [Fraction(row["answer"]) for row in rows]
        assert all((answer * 1000).denominator == 1 for answer in answers)
        assert given not in answers
        for excess, valid in [(0, True), (Fraction(1, 10**6), False)]:
            alone, uniform, last = (answer + excess for answer in answers)
            assert is_valid(html, {order[0]: alone}) == valid
            assert is_valid(html, dict.fromkeys(order, uniform)) == valid
            assert is_valid(html, {order[0]: given, order[-1]: last}) == valid


def test_the_bounds_in_the_key_follow_from_the_formula_on_the_sheet(printed, key):
    for sheet in range(1, STUDENTS + 1):
        html = printed[sheet, 4]
        assert "Σ [ ((8C(d) + 32d)(1 + σ)² + 18 + 72σ²)·Λ/Δ + 4/Δ ]" in html
        assert "Λ = max(0, ln(d·T·Δ²))" in html
        d, horizon, sigma, log_c = read(
            rf"d = (\d).*T = ([\d,]+).*σ = {NUMBER}.*C\(d\) = exp\((\d+)\)", html
        )
        assert (d, log_c) == (2, 24) and sigma**2 <= 1 / (4 * d)
        scores = sorted(score_of(html)(*point) for point in means_of(html).values())
        gaps = sorted(scores[-1] - score for score in scores[:-1])
        logs = [math.log(d * horizon * gap**2) for gap in gaps]
        assert min(logs) >= 1
        factor = (8 * math.exp(log_c) + 32 * d) * (1 + sigma) ** 2 + 18 + 72 * sigma**2
        theorem = sum((factor * log + 4) / gap for log, gap in zip(logs, gaps, strict=True))
        by_hand = [float(gaps[0]), logs[0], float(horizon * gaps[-1]), theorem]
        assert [float(row["answer"]) for row in key[sheet, 4]] == pytest.approx(by_hand, rel=1e-4)


def test_the_numbers_are_round_and_nothing_ties(printed):
    for (_, place), html in printed.items():
        points = list(means_of(html).values())
        assert all(0 < x < 1 and (20 * x).denominator == 1 for point in points for x in point)
        scores = [score_of(html)(*point) for point in points]
        assert all(abs(a - b) >= Fraction(2, 100) for a, b in combinations(scores, 2))
        assert tuple(map(max, zip(*points, strict=True))) not in points, "one option has it all"
        if place == 2:
            first, second = read(rf"max\({NUMBER}·x₁, {NUMBER}·x₂", html)
            leads = [first * x - second * y for x, y in points]
            assert 0 not in leads and min(leads) < 0 < max(leads)
        if place == 3:
            (threshold,) = read(rf"x₁ ≥ {NUMBER}", html)
            assert all(x != threshold for x, _ in points)
            assert sum(x < threshold for x, _ in points) == 1
            assert len({y for _, y in points}) == len(points)


def test_the_key_has_each_question_of_the_sheets_with_its_instance(printed, key):
    assert key.keys() == printed.keys() == set(product(range(1, STUDENTS + 1), range(1, 5)))
    for where, html in printed.items():
        asked = re.findall(r">\(([a-z])\) (.*?)</p>", html.replace("&#x27;", "'"))
        assert asked == [(row["part"], row["question"]) for row in key[where]]
        for row in key[where]:
            instance = row["instance"]
            assert row["seed"] == "7" and instance.split(";")[0] in html
            for name, (x, y) in means_of(html).items():
                assert f"{name} = ({float(x)}, {float(y)})" in instance
            for given in re.findall(r"[Tσ] = [\d.,]+", html):
                assert given.replace(",", "") in instance


def test_no_answer_is_shared_by_half_of_the_class(key):
    for place, part in product(range(1, 5), range(4)):
        answers = Counter(key[sheet, place][part]["answer"] for sheet in range(1, STUDENTS + 1))
        assert max(answers.values()) < STUDENTS / 2


def test_no_two_sheets_share_an_exercise_even_when_there_are_few_to_draw(monkeypatch):
    monkeypatch.setattr(homework_exercises, "_MEANS", [0.2, 0.45, 0.85])
    monkeypatch.setattr(homework_exercises, "_epsilon_constraint", homework_exercises._linear)
    instances = [each.instance() for sheet in draw_sheets(40, 0) for each in sheet.exercises]
    assert len(set(instances)) == len(instances)


def test_a_sheet_shows_no_answer_and_no_score():
    (sheet,) = draw_sheets(1, 0)
    blanked = [
        replace(each, questions=[Question(text, "?") for text, _ in each.questions])
        for each in sheet.exercises
    ]
    page = sheet_page(sheet)
    assert page == sheet_page(Sheet(1, blanked))
    assert set(re.findall(r'scope="col"[^>]*>(.*?)<', page)) == {"option", "x₁", "x₂"}
    assert not re.search(r"<script|<link|<img|https?:|url\(|<!--|seed", page)


def test_a_sheet_depends_on_the_seed_and_not_on_the_size_of_the_class(folder, tmp_path):
    script = "import sys, radius.teaching.homework as h; h.write_homework(sys.argv[1], 3, 7)"
    another_process = {**os.environ, "PYTHONHASHSEED": "1"}
    subprocess.run([sys.executable, "-c", script, tmp_path / "a"], env=another_process, check=True)
    few, many = contents(tmp_path / "a"), contents(folder)
    assert sorted(few) == ["key.csv", "sheet-01.html", "sheet-02.html", "sheet-03.html"]
    assert many["key.csv"].startswith(few.pop("key.csv"))
    assert few.items() <= many.items()
    write_homework(tmp_path / "b", 3, seed=8)
    assert not contents(tmp_path / "b").items() & many.items()


def test_a_seed_keeps_its_homework_between_releases():
    first, *_, last = draw_sheets(2, 0)[-1].exercises
    assert first.instance() == (
        "f(x) = 0.4·x₁ + 0.6·x₂; A = (0.65, 0.1); B = (0.25, 0.4); C = (0.3, 0.65); D = (0.4, 0.85)"
    )
    assert last.instance() == (
        "f(x) = 0.7·x₁ + 0.3·x₂; σ = 0.2; T = 1000; "
        "A = (0.85, 0.2); B = (0.55, 0.65); C = (0.4, 0.85)"
    )


def test_writing_again_restores_what_is_missing_and_touches_nothing_else(tmp_path):
    folder = tmp_path / "course" / "week 1"
    key = write_homework(folder, 2)
    before, inode = contents(folder), key.stat().st_ino
    key.chmod(0o444)
    (folder / "sheet-02.html").unlink()
    assert write_homework(folder, 2) == key == folder / "key.csv"
    assert contents(folder) == before and key.stat().st_ino == inode


@pytest.mark.parametrize(("students", "seed"), [(2, 1), (3, 0), (1, 0)])
def test_a_key_that_was_handed_out_is_never_replaced(tmp_path, students, seed):
    write_homework(tmp_path, 2)
    before = contents(tmp_path)
    with pytest.raises(InputError, match=r"would replace key\.csv"):
        write_homework(tmp_path, students, seed)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "make",
    [
        lambda path: path.write_text("my notes"),
        lambda path: path.mkdir(),
        lambda path: path.symlink_to("gone"),
    ],
    ids=["file", "folder", "broken link"],
)
def test_nothing_is_written_if_the_last_sheet_is_in_the_way(tmp_path, make):
    make(tmp_path / "sheet-03.html")
    with pytest.raises(InputError, match=r"would replace sheet-03\.html"):
        write_homework(tmp_path, 3)
    assert [path.name for path in tmp_path.iterdir()] == ["sheet-03.html"]


def test_an_edit_that_keeps_the_size_is_noticed(tmp_path):
    key = write_homework(tmp_path, 1)
    key.write_bytes(key.read_bytes().replace(b"answer", b"ANSWER"))
    with pytest.raises(InputError, match=r"would replace key\.csv"):
        write_homework(tmp_path, 1)


@pytest.mark.parametrize(
    ("place", "students", "seed", "message"),
    [
        ("new", 0, 0, "students must be at least 1"),
        ("new", 501, 0, "students must be at most 500"),
        ("new", 2.5, 0, "students must be a whole number"),
        ("new", 2, -1, "seed must be at least 0"),
        ("new", 2, "x", "seed must be a whole number"),
        ("file", 2, 0, "it is not a folder"),
        ("file/new", 2, 0, "cannot write into"),
    ],
)
def test_bad_input_is_refused_and_leaves_nothing(tmp_path, place, students, seed, message):
    (tmp_path / "file").write_text("kept")
    with pytest.raises(InputError, match=message):
        write_homework(tmp_path / place, students, seed)
    assert contents(tmp_path) == {"file": b"kept"}
