"""Writing a built data set for others to load."""

from pathlib import Path

import pandas as pd


def export_splits(rows: pd.DataFrame, folder: Path) -> None:
    """One Parquet file for each value of `split`; `datasets.load_dataset(folder)` opens them."""
    import datasets

    datasets.disable_progress_bars()
    folder.mkdir(parents=True, exist_ok=True)
    for name, part in rows.groupby("split"):
        built = datasets.Dataset.from_pandas(part.drop(columns="split"), preserve_index=False)
        built.to_parquet(folder / f"{name}.parquet")
