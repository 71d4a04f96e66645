import shutil
import tomllib
from pathlib import Path

import duckdb
import pytest

import pipeline


def test_a_connection_sees_the_latest_run(desk):
    query = "SELECT count(DISTINCT date) FROM calendar"
    with pipeline.connect(desk.root) as tables:
        assert tables.execute(query).fetchone() == (20,)
        desk.run(days=22)
        assert tables.execute(query).fetchone() == (22,)


def test_a_missing_value_is_null(desk):
    with pipeline.connect(desk.root) as tables:
        listing = "SELECT table_name, column_name FROM duckdb_columns() WHERE schema_name = 'no'"
        for table, column in tables.sql(f"{listing} AND data_type = 'VARCHAR'").fetchall():
            assert not tables.sql(f"""FROM no.{table} WHERE "{column}" = ''""").fetchall()
    assert desk.rows("SELECT count(*) FROM calendar WHERE theme IS NULL AND link IS NULL") == [
        (60,)
    ]


def test_the_database_opens_by_its_path_from_a_folder_with_an_odd_name(desk, tmp_path):
    moved = desk.copy(tmp_path / "it's [a] *")
    moved.run()
    shutil.rmtree(desk.root)
    with duckdb.connect(moved.root / "output/puzzles.duckdb", read_only=True) as tables:
        assert tables.execute("SELECT count(*) FROM no.calendar").fetchone() == (60,)


def test_a_copied_database_refuses_until_a_run_gives_it_its_own_data(desk, tmp_path, monkeypatch):
    def days_in(path):
        with duckdb.connect(path, read_only=True) as tables:
            return tables.execute("SELECT count(*) // 3 FROM calendar").fetchone()[0]

    desk.run()
    copy = desk.copy(tmp_path / "copy")
    desk.run(days=22)
    with pytest.raises(duckdb.Error, match="copied from another workspace"):
        days_in(copy.root / "output/puzzles.duckdb")
    assert copy.rows("SELECT count(*) // 3 FROM calendar") == [(20,)]
    copy.run()
    (tmp_path / "link").symlink_to(copy.root)
    monkeypatch.chdir(desk.root)
    for path in ("../copy/output/puzzles.duckdb", tmp_path / "link/output/puzzles.duckdb"):
        assert days_in(path) == 20
    assert days_in("output/puzzles.duckdb") == 22


@pytest.mark.parametrize(("method", "library"), [("pl", "pyarrow"), ("df", "pandas")])
def test_the_notebooks_extra_gives_data_frames(desk, method, library):
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))
    assert library in project["project"]["optional-dependencies"]["notebooks"]
    pytest.importorskip(library)
    with pipeline.connect(desk.root) as tables:
        assert len(getattr(tables.sql("FROM calendar"), method)()) == 60
