import shutil

import duckdb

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
