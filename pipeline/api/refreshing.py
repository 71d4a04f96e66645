"""Bringing a workspace's shipped files up to this release, and keeping what an editor added."""

from dataclasses import replace

from pipeline.api import shipped
from pipeline.api.call import Call
from pipeline.api.planning import plan_edit
from pipeline.api.results import Refresh
from pipeline.calendar.decisions import shipped_forms
from pipeline.calendar.secret import store_secret
from pipeline.io.files import remove_others, write_whole
from pipeline.stages.request import Request
from pipeline.stages.saving import save


def refresh(call: Call, apply: bool) -> Refresh:
    root, copy = call.folders.root, call.folders.output / "replaced" / str(call.today)
    works = [call.work(code, Request(action="refresh")) for code in call.folders.codes()]
    newer, kept = {work: shipped.newer_word_data(work.edition) for work in works}, list[str]()
    for work, its in newer.items():
        for name, content in its.items():
            if name.name in shipped_forms() and (root / name).exists():
                kept += shipped.keep_added_rows(work.edition, name, content)
        work.request = replace(work.request, subject=" ".join(name.name for name in its))
    files = {name: content for its in newer.values() for name, content in its.items()}
    job, offered = shipped.newer_job(root)
    records = {
        n: each
        for w, its in newer.items()
        if its
        for n, each in shipped.record_of(w.edition.code).items()
    }
    files |= job
    call.draft.edited |= {root / name: content for name, content in (files | records).items()}
    changed = {work.edition.code for work, its in newer.items() if its}
    touched = [work for work in works if changed.intersection(work.edition.lineage)]
    plan_edit(call, touched, apply)
    plans = {work.edition.code: work.latest_plan for work in touched}
    if call.store.writes:
        for name in filter(lambda name: (root / name).exists(), files):
            write_whole(copy / name, (root / name).read_bytes())
        save(call.store, touched, edited=touched, applies=apply)
        call.draft.save()
        store_secret(call.folders, call.secret)
        if wheels := [root / name for name in job if name.suffix == ".whl"]:
            remove_others(root / shipped.PROGRAM, "*.whl", keep=wheels)
    return Refresh(
        files=tuple(files),
        kept=tuple(kept),
        applied=(is_applied := apply and call.store.writes),
        changes=tuple(change for plan in plans.values() for change in plan.changes),
        displaces={code: () if is_applied else plan.changes for code, plan in plans.items()},
        obstacles={code: tuple(map(str, plan.troubles)) for code, plan in plans.items()},
        copy=copy,
        offered=offered,
        dry_run=not call.store.writes,
    )
