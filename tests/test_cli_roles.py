import json
import shlex

import numpy as np
import pytest

from dtree import cli

PLANS = "plan,count,renews / basic,90,no / basic,10,yes / pro,20,no / pro,80,yes"
SIZES = 'size,y / S,a / M,b / "L, tall",a / XL,b'


@pytest.fixture
def dtree(capsys, tmp_path):
    """Runs a command on the table given, and returns its JSON and its notes."""

    def run(command, table):
        name, *options = shlex.split(command)
        (path := tmp_path / "t.csv").write_text(table.replace(" / ", "\n"), encoding="utf-8")
        try:
            cli.main([name, str(path), "--json", *options])
        except SystemExit as stopped:
            assert stopped.code == 2
        out, err = capsys.readouterr()
        return out and json.loads(out), err

    return run


def table(header, rows):
    return " / ".join([header, *(",".join(map(str, row)) for row in rows)])


def test_the_last_column_is_the_target_and_a_likelier_one_is_named(dtree):
    rows = table("label,x,z", [("ab"[n % 2], n, n % 3) for n in range(9)])
    result, notes = dtree("fit", rows)
    assert result["target"] == "z" and '"label" looks more like the target' in notes
    assert dtree("fit --target z", rows)[1] == ""


@pytest.mark.parametrize("last", ["2024-01-0{}", "person {}", "same"])
def test_a_last_column_that_cannot_be_a_target_falls_to_the_guess(dtree, last):
    rows = table("x,buys,z", [(n, "ab"[n % 2], last.format(n)) for n in range(1, 10)])
    result, notes = dtree("gains", rows)
    assert result["target"] == "buys" and '"buys" is predicted instead' in notes


def test_a_rare_none_is_no_target_unless_asked_for(dtree):
    rows = "x,y / 1,no / 2,no / 8,yes / 9,yes / 7,None"
    result, notes = dtree("fit", rows)
    assert result["train_rows"] == 4 and '"None", which is taken as no target' in notes
    assert dtree("fit --type y=category", rows)[0]["train_rows"] == 5


def test_a_column_of_many_rare_values_is_left_out(dtree):
    rng = np.random.default_rng(0)
    x, street = rng.random(600), rng.integers(200, size=600)
    y = np.where((x > 0.5) ^ (rng.random(600) < 0.25), "yes", "no")
    rows = table("street,x,y", zip((f"road {n}" for n in street), x, y, strict=True))
    result, notes = dtree("fit --max-depth 1 --test-share 0.3", rows)
    assert 'Left out "street"' in notes and result["tree"].startswith("x ")
    assert result["test_score"] == pytest.approx(0.75, abs=0.06)
    assert dtree("fit --features street,x", rows)[0]["features"] == ["street", "x"]


def test_a_count_is_offered_as_the_weight_and_stands_for_its_rows(dtree):
    assert 'add --weight "count"' in dtree("fit", PLANS)[1]
    result, notes = dtree("fit --weight count", PLANS)
    assert (result["features"], result["leaves"], notes) == (["plan"], 2, "")
    assert result["train_score"] == pytest.approx(0.85)
    cases = [line.split(",") for line in PLANS.split(" / ")[1:]]
    whole = table("plan,renews", [(plan, y) for plan, n, y in cases for _ in range(int(n))])
    assert dtree("gains --weight count", PLANS)[0]["gains"] == dtree("gains", whole)[0]["gains"]


def test_a_files_own_weight_and_meta_columns_are_used_as_such(dtree):
    rows = "x,y,note,w / c,d,d,c / ,class,meta,weight / 1,a,p,1 / 1,b,q,3 / 2,a,p,4"
    result, notes = dtree("fit", rows)
    assert (result["target"], result["features"], result["train_score"]) == ("y", ["x"], 7 / 8)
    assert 'Left out "note"' in notes and '"w" as the weight' in notes
    assert dtree("fit --weight ''", rows)[0]["train_score"] == pytest.approx(2 / 3)
    assert dtree("fit --features x,note", rows)[0]["train_score"] == 1


@pytest.mark.parametrize(("header", "key"), [("x,y", ":copies"), ("x,y,case_id", "case_id")])
def test_a_leak_is_counted_and_a_key_ends_it(dtree, header, key):
    rows = [(n // 4, n // 4 % 2, f"C{n // 4}")[: header.count(",") + 1] for n in range(160)]
    command, rows = "fit --target y --test-share 0.3", table(header, rows)
    result, notes = dtree(command, rows)
    assert result["test_score"] == 1 and f'add --key "{key}"' in notes
    assert "48 of the 48 test rows have a copy in training" in notes
    result, notes = dtree(f"{command} --key {key}", rows)
    assert result["test_score"] <= 0.5 and (result["test_rows"], notes) == (48, "")


def test_an_order_keeps_neighbours_together(dtree):
    assert dtree("fit", SIZES)[0]["leaves"] == 2
    assert dtree("""fit --order 'size=s,M,"L, tall",XL'""", SIZES)[0]["leaves"] == 4


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--order plan", "COLUMN=VALUES"),
        ("--order plan=basic", 'lacks "pro"'),
        ("--order renews=no,yes", "applies to features"),
        ("--order absent=a,b", "no column"),
        ("--weight plan", "must hold numbers"),
        ("--weight count --features count", "is the weight"),
        ("--key renews --target renews", "is the target"),
    ],
)
def test_a_bad_role_gets_one_line(dtree, options, cause):
    result, notes = dtree(f"fit {options}", PLANS)
    [line] = notes.splitlines()
    assert cause in line and not result


def test_weighted_gains_of_a_numeric_target_are_those_of_the_repeated_rows(dtree):
    rows = [(1, 3, 1.5), (2, 1, 2.5), (3, 2, 7.5)]
    [ours] = dtree("gains --weight w", table("x,w,y", rows))[0]["gains"]
    repeated = table("x,y", [(x, y) for x, w, y in rows for _ in range(w)])
    assert ours == pytest.approx(dtree("gains", repeated)[0]["gains"][0])
