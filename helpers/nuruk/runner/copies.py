"""What `nuruk copy` does."""

import os
import shutil
from pathlib import Path

from nuruk import paths
from nuruk.errors import NurukError


def copy_notebooks(folder: Path) -> None:
    sources = [*paths.NOTEBOOKS.glob("*.ipynb"), *paths.NOTEBOOKS.glob("profiles/*.yaml")]
    targets = {source: folder / source.relative_to(paths.NOTEBOOKS) for source in sorted(sources)}
    if taken := [target.name for target in targets.values() if os.path.lexists(target)]:
        raise NurukError(
            f"{folder} already holds {', '.join(taken)}. Nothing was copied; give another folder."
        )
    try:
        (folder / "profiles").mkdir(parents=True, exist_ok=True)
        for source, target in targets.items():
            shutil.copyfile(source, target)
    except OSError as error:
        raise NurukError(f"Cannot write in {folder}: {error.strerror}.") from None
