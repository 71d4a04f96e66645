import pipeline


def test_a_new_connection_sees_the_new_tables_while_an_older_one_is_open(desk):
    query = "SELECT count(DISTINCT date) FROM calendar"
    with pipeline.connect(desk.root) as older:
        assert older.execute(query).fetchone() == (20,)
        desk.run(days=22)
        with pipeline.connect(desk.root) as newer:
            assert newer.execute(query).fetchone() == (22,)
        assert older.execute(query).fetchone() == (20,)
