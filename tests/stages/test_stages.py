import shutil
from pathlib import Path

import duckdb
import pytest
from conftest import make_toy, puzzles

import pipeline
from pipeline.config.folders import PACKAGE
from pipeline.stages import cache
from pipeline.ui.cli.help import STAGES


def stages_run(result):
    return " ".join(
        line.removeprefix("no: ") for line in result.err.splitlines() if line.startswith("no: ")
    )


def test_stages_one_by_one_give_what_run_gives(toy, built_toy):
    assert "Run `puzzles ingest` first" in toy("solve", code=1).err
    assert "Run `puzzles schedule` first" in toy("export", code=1).err
    for stage in STAGES:
        toy(stage, *(["--days", 20] if stage in ("sample", "schedule") else []))
    assert toy.files() == built_toy.files()
    toy.write("curated/no/words.csv", "word,tier\nbaker,hidden\n")
    assert "Run `puzzles filter` first" in toy("score", code=1).err


def test_and_so_they_do_over_a_calendar_that_exists(desk, tmp_path, clock):
    clock("2027-01-29")
    whole = desk.copy(tmp_path / "whole")
    whole.run()
    for stage in STAGES:
        desk(stage, *(["--days", 20] if stage in ("sample", "schedule") else []))
    assert len(desk.days()) == 48
    assert desk.files("curated/no/lexicons", "output/packs") == whole.files(
        "curated/no/lexicons", "output/packs"
    )
    assert desk.edition.days() == whole.edition.days()


def test_a_rerun_with_no_edit_touches_no_file(desk):
    desk.run()  # The copy has moved, and the database names its tables by their paths.

    def times():
        return {p: p.stat().st_mtime_ns for p in desk.root.rglob("*") if p.is_file()}

    before = times()
    assert stages_run(desk.run()) == ""
    assert times() == before


@pytest.mark.parametrize(
    ("file", "old", "new", "first"),
    [
        ("raw_wordlists/toy.txt", "\t1\n", "\t2\n", "ingest"),
        ("configs/no.yaml", "[s]", "[s, n]", "filter"),
        ("configs/day.yaml", "seed: 1", "seed: 2", "sample"),
        ("configs/day.yaml", "[4, 6]", "[4, 7]", "solve"),
        ("configs/day.yaml", "  lengths:", "  weights: {par: 2}\n  lengths:", "score"),
        ("configs/day.yaml", "endpoint_days: 3", "endpoint_days: 2", "schedule"),
        ("configs/no.yaml", "Made up", "Invented", "export"),
    ],
)
def test_run_starts_at_the_first_stage_that_an_edit_reaches(desk, file, old, new, first):
    desk.edit(file, old, new)
    assert stages_run(desk.run()).startswith(first)


def test_changed_code_reruns_every_stage(desk, monkeypatch):
    monkeypatch.setattr(cache, "code_stamp", lambda: "another release")
    assert stages_run(desk.run()).split() == list(STAGES)[:-1]  # The packs come out the same.


def test_the_code_stamp_covers_all_that_a_run_loads(toy):
    loaded = "import atexit, sys; atexit.register(lambda: print(*[getattr(m, '__file__', '') for m in list(sys.modules.values())], sep='\\n'))"  # noqa: E501
    files = map(Path, toy.spawn("run", "--days", 2, prelude=loaded).communicate()[0].splitlines())
    ours = {path.relative_to(PACKAGE).as_posix() for path in files if path.is_relative_to(PACKAGE)}
    ours |= {"kinds/ladders/score.sql", "kinds/grids/score.sql"}
    assert "kinds/grids/search.py" in ours
    assert {name for name in ours if not name.startswith("ui/")} <= {
        p.relative_to(PACKAGE).as_posix() for p in cache.code_files()
    }


@pytest.mark.parametrize("damage", ["output", "garbage", "a bit", "stamps", "a pack"])
def test_output_can_be_lost_or_damaged(desk, damage):
    before, table = desk.files(), next(desk.root.glob("output/tables/no/words/*"))
    content = bytearray(table.read_bytes())
    content[len(content) // 2] ^= 1
    {
        "output": lambda: shutil.rmtree(desk.root / "output"),
        "garbage": lambda: (desk.root / "output/puzzles.duckdb").write_text("garbage"),
        "a bit": lambda: table.write_bytes(content),
        "stamps": lambda: next(desk.root.glob("output/cache/no/filter/*/facts.json")).write_text(
            "[1"
        ),
        "a pack": lambda: (desk.packs / "2027-01-02.json").write_text("{}"),
    }[damage]()
    desk.run()
    assert desk.files() == before
    with pipeline.connect(desk.root) as connection:
        assert connection.sql("SELECT count(*) FROM calendar").fetchall() == [(60,)]


@pytest.mark.parametrize("read_only", [True, False])
def test_an_open_notebook_does_not_block_a_run(desk, read_only):
    with duckdb.connect(desk.root / "output/puzzles.duckdb", read_only=read_only):
        for command in (["run", "--days", 25], ["status"], ["words", "--lang", "no"]):
            process = desk.spawn(*command)
            assert "Traceback" not in process.communicate()[1]
            assert process.returncode == 0
    assert len(desk.days()) == 25


def test_the_same_bytes_whatever_the_environment(built_toy, tmp_path):
    settings = [
        {
            "PYTHONHASHSEED": "1",
            "TZ": "Pacific/Kiritimati",
            "LC_ALL": "C",
            "POLARS_MAX_THREADS": "1",
        },
        {"PYTHONHASHSEED": "2", "TZ": "America/Adak", "POLARS_MAX_THREADS": "5"},
    ]
    desks = [make_toy(tmp_path / str(n)) for n in range(2)]
    processes = [d.spawn("run", "--days", 20, **s) for d, s in zip(desks, settings, strict=True)]
    for desk, process in zip(desks, processes, strict=True):
        process.communicate()
        assert desk.files() == built_toy.files()


def test_help_loads_no_heavy_library(toy):
    heavy = "polars", "numba", "duckdb", "networkx", "numpy", "pydantic"
    check = (
        f"import atexit, sys; atexit.register(lambda: print(sorted(sys.modules.keys() & {heavy})))"
    )
    assert toy.spawn("--help", prelude=check).communicate()[0].endswith("[]\n")


def test_searches_compile_where_no_cache_can_be_written(toy):
    no_folder = "from numba.core import caching; caching.CacheImpl._locator_classes.clear()"
    use = "from pipeline.kinds.compiled import compiled; print(compiled(lambda: 3)())"
    assert toy.spawn("--help", prelude=f"{no_folder}\n{use}").communicate()[0].startswith("3\n")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "--lang", "nn"], "There is no configs/nn.yaml"),
        (["run", "--start", "01/02/2027"], "not a clear date"),
        (["run", "--start", "2027-02-30"], "not a date"),
        (["run", "--start", "2026-12-31"], "before the first date"),
        (["run", "--start", "2190-01-01"], "over the limit"),
        (["run", "--days", "0"], "--days"),
        (["run", "--days", "7401"], "7,400"),
        (["words", "--lang", "no", "--words", "a.txt"], "--lang L or --words FILE"),
        (["words", "--words", "absent.txt"], "Cannot read absent.txt"),
        (["verify", "absent"], "no packs"),
        (["veto", "nonsense"], "not a puzzle id"),
        (["veto", "f00000000000"], "No scheduled puzzle"),
        (["mark", "bål", "good", "--lang", "no"], "not a tier"),
        (["pin", "2027-01-09", "--lang", "no"], "A pin takes"),
        (["unpin", "2027-01-09", "--lang", "no"], "Nothing is pinned"),
        (["reissue", "2027-01-09", "--lang", "no"], "not released"),
        (["reissue", "2020-01-09", "--lang", "no"], "not in the no calendar"),
    ],
)
def test_bad_input_exits_2_and_changes_nothing(desk, arguments, message):
    before = desk.files()
    assert message in desk(*arguments, code=2).err
    assert desk.files() == before


def test_outside_a_workspace_and_init_over_one(tmp_path):
    assert "puzzles init" in puzzles("-C", tmp_path, "run", code=2).err
    assert list(tmp_path.iterdir()) == []
    puzzles("init", tmp_path)
    assert "overwrites nothing" in puzzles("init", tmp_path, code=2).err
