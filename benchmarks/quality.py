"""Measure a built workspace's word tiers, scores and variety. `make quality` runs this."""

import argparse
from pathlib import Path

import polars as pl

import pipeline
from benchmarks import second_player
from pipeline.config.edition import load_edition
from pipeline.config.folders import Folders
from pipeline.io.files import Draft
from pipeline.io.sql import fetch
from pipeline.kinds import day_model
from pipeline.kinds.ladders.maker import LadderMaker
from pipeline.kinds.ladders.plain import neighbours_of


def table(workspace: Path, query: str) -> pl.DataFrame:
    with pipeline.connect(workspace) as connection:
        return fetch(connection, query)


def rank_correlation(rows: pl.DataFrame, one: str, other: str) -> float:
    return float(rows.select(pl.corr(one, other, method="spearman")).item())


def prevalence_figures(words: pl.DataFrame, norms: Path) -> dict[str, float]:
    """English tiers against how many people know each word of 3 to 6 letters."""
    rated = pl.read_csv(norms).filter(pl.col("word").str.len_chars().is_between(3, 6))
    rated = rated.join(words, "word", "left").with_columns(
        familiar=pl.col("tier").is_in(["familiar", "featured"]).fill_null(False),
        known=pl.col("pknown") >= 0.9,
    )
    both = rated.filter("familiar", "known").height
    return {
        "familiar words that are known": both / rated.filter("familiar").height,
        "known words that are familiar": both / rated.filter("known").height,
        "obscurity against prevalence": -rank_correlation(
            rated.drop_nulls("tier"), "obscurity", "prevalence"
        ),
    }


def people_figures(workspace: Path, plays: Path) -> dict[str, float]:
    """English difficulty, and par alone, against the time that people spent on ladders."""
    edition = load_edition(Folders(workspace), "en", day_model(), Draft())
    maker = LadderMaker(edition, table(workspace, "FROM en.words"))
    attempts = pl.read_csv(plays).with_columns(length=pl.col("start").str.len_chars())
    # Their game took other words than ours, so each ladder is scored by its familiar way.
    connected = maker.solve(attempts).filter(pl.col("familiar_par") > 0)
    par, familiar_par = pl.col("par"), pl.col("familiar_par")
    scored = maker.score(
        connected.with_columns(par=familiar_par, detour=pl.col("detour") + familiar_par - par)
    )
    solved = scored.filter(solved=1)
    return {
        "attempts that familiar words connect": scored.height,
        "those that were solved": solved.height,
    } | {
        f"{score} against time, {name} attempts": rank_correlation(rows, score, "seconds")
        for name, rows in (("all", scored), ("solved", solved))
        for score in ("difficulty", "par")
    }


def played(workspace: Path, language: str, order: str, days: int) -> pl.DataFrame:
    """The ladders of the first days in the order, with the second player's effort on each."""
    words = table(workspace, f"FROM {language}.words WHERE tier IN ('familiar', 'featured')")
    ladders = table(
        workspace,
        f"FROM {language}.calendar WHERE kind = 'ladders' "
        f"QUALIFY dense_rank() OVER (ORDER BY date {order}) <= {days}",
    )
    ways = [solution.split() for solution in ladders["solution"]]
    words = words.filter(pl.col("length").is_in({len(way[0]) for way in ways}))
    neighbours, zipf = neighbours_of(words["word"]), dict(words["word", "zipf"].rows())
    efforts = [second_player.effort(neighbours, zipf, way[0], way[-1]) for way in ways]
    return ladders.with_columns(effort=pl.Series(efforts))


def effort_by_level(ladders: pl.DataFrame) -> list[float]:
    return ladders.group_by("slot").agg(pl.col("effort").mean()).sort("slot")["effort"].to_list()


def print_language(workspace: Path, language: str) -> None:
    first, last = (played(workspace, language, order, 365) for order in ("ASC", "DESC"))
    print(f"\n{language}: rank correlation with the second player's effort, first year")
    for column in ("difficulty", "par", "obscurity"):
        print(f"  {column}: {rank_correlation(first, column, 'effort'):.2f}")
    print(f"  difficulty with obscurity: {rank_correlation(first, 'difficulty', 'obscurity'):.2f}")
    for name, year in (("first", first), ("last", last)):
        scores = year.group_by("slot").agg(pl.col("difficulty").mean()).sort("slot")["difficulty"]
        print(f"  {name} year, effort by level:", *(f"{e:.1f}" for e in effort_by_level(year)))
        print(f"  {name} year, difficulty by level:", *(f"{d:.1f}" for d in scores))
    grids = table(workspace, f"FROM {language}.calendar WHERE kind = 'grids' ORDER BY slot, date")
    for (slot,), all_years in grids.group_by("slot", maintain_order=True):
        year = all_years.head(365)
        share = max(year["par"].value_counts()["count"]) / year.height
        mean = sum(year["difficulty"]) / year.height
        print(f"  {slot}: mean difficulty {mean:.0f}, commonest par {share:.0%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--prevalence", type=Path, help="CSV of word, pknown and prevalence")
    parser.add_argument("--plays", type=Path, help="CSV of start, end, solved and seconds")
    arguments = parser.parse_args()
    if arguments.plays:
        for figure, value in people_figures(arguments.workspace, arguments.plays).items():
            print(f"{figure}: {value:.3g}")
    if arguments.prevalence:
        english = table(arguments.workspace, "FROM en.words")
        for figure, value in prevalence_figures(english, arguments.prevalence).items():
            print(f"{figure}: {value:.3f}")
    for code in table(arguments.workspace, "SELECT DISTINCT language FROM calendar ORDER BY 1")[
        "language"
    ]:
        print_language(arguments.workspace, code)
