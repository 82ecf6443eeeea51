"""What only the SQLite engine does."""

from contextlib import closing

from domain.store.sqlite import SqliteDatabase

MB = 1_000_000


def test_upkeep_is_left_to_another_writer_until_the_write_ahead_file_is_large(tmp_path):
    path = tmp_path / "sabot.db"
    usual, spared = SqliteDatabase(path), SqliteDatabase(path)
    usual.create()
    spared.leave_upkeep_to_others()

    def folded_in_after(writer, megabytes):
        writer.execute(f"INSERT INTO ballast VALUES (zeroblob({megabytes * MB}))")
        return path.stat().st_size // MB

    with closing(usual.connect()) as floor, closing(spared.connect()) as commands:
        floor.execute("CREATE TABLE ballast (bytes BLOB)")
        assert folded_in_after(commands, 5) == 0
        assert folded_in_after(floor, 1) == 6
        assert folded_in_after(commands, 42) == 48
