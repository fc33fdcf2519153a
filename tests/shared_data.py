"""Other people's match files, which are read in place and are not part of this project."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"

needs_shared_data = pytest.mark.skipif(
    not (SHARED / "data").is_dir(), reason="the real match files are not in ../shared/data"
)
