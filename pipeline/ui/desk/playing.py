"""The game, mounted in the desk with every scheduled day, withheld ones too."""

import json
from functools import lru_cache

from flask import Blueprint

from pipeline import api
from pipeline.ui.player.server import preview_blueprint


def playing(workspace: api.Workspace) -> Blueprint:
    @lru_cache(maxsize=2)
    def packs(code: str, _version: str) -> dict[str, bytes]:
        return workspace.edition(code).pack_files()

    def read_pack(path: str) -> bytes | None:
        codes, (code, _, name) = workspace.codes(), path.partition("/")
        if path == "languages.json":
            return json.dumps({"languages": codes}).encode()
        return packs(code, workspace.edition(code).version()).get(name) if code in codes else None

    return preview_blueprint(read_pack, workspace)
