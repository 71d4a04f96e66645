"""The export stage: the packs of the planned calendar, checked against what has gone out."""

from datetime import date

from pipeline.publish.export import heading_of, pack_files, practice_files
from pipeline.publish.guard import refuse_cut_off, refuse_departures, released_versions
from pipeline.stages.work import Work


def files_through(work: Work, last: date) -> dict[str, bytes]:
    """The packs up to this day, by their paths in the edition's folder."""
    edition, exercises = work.edition, work.practice
    practice = practice_files(edition, exercises, work.table("words")) if exercises else {}
    return pack_files(heading_of(edition), work.calendar, last, practice, work.clues())


def pack(work: Work) -> None:
    """Check the planned calendar against what was released, and put its packs in `work.files`."""
    refuse_departures(work.books, work.calendar, released_versions(work.books))
    if work.request.through:
        refuse_cut_off(work.books, work.request.through)
    # An edit exports nothing where nothing was exported.
    is_asked = work.request.releases or work.through > date.min
    work.files = files_through(work, work.through) if is_asked and work.calendar.days else {}
