"""Rank a made-up ladder, so that numba compiles the ranking code and keeps it in its cache."""

import random
import subprocess
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

chance = random.Random(0)
today = datetime.now(UTC).date()
lines = ["date,player1,player2,score1,score2"]
for number in range(5000):
    day = today - timedelta(days=2 + number // 50)
    winner, loser = chance.sample(range(300), 2)
    lines.append(f"{day},p{winner},p{loser},10,{chance.randrange(10)}")

with TemporaryDirectory() as folder:
    results = Path(folder, "results.csv")
    results.write_text("\n".join(lines), encoding="utf-8")
    subprocess.run(["puyorank", "rank", results], check=True, stdout=subprocess.DEVNULL)
