"""Makes datasets/accounts.csv, the invented table that the walkthrough uses."""

from pathlib import Path

import numpy as np
import polars as pl

ROWS = 900
# For each segment: its share, months as a customer, monthly spend, weekly logins, support tickets,
# the odds of each plan, and the odds of leaving.
SEGMENTS = [
    (0.38, 30, 45, 9, 1, (0.2, 0.7, 0.1), 0.08),
    (0.30, 6, 12, 2, 1, (0.85, 0.15, 0.0), 0.30),
    (0.20, 14, 160, 4, 9, (0.05, 0.6, 0.35), 0.52),
    (0.12, 44, 900, 19, 4, (0.0, 0.1, 0.9), 0.03),
]

rng = np.random.RandomState(3)
share, months, spend, logins, tickets, plans, leaving = map(np.array, zip(*SEGMENTS, strict=True))
segment = rng.choice(len(SEGMENTS), ROWS, p=share)
table = pl.DataFrame(
    {
        "account": [f"A-{number}" for number in 1000 + rng.permutation(9000)[:ROWS]],
        "region": rng.choice(["north", "south", "east", "west"], ROWS),
        "plan": [rng.choice(["basic", "plus", "team"], p=odds) for odds in plans[segment]],
        "months": rng.normal(months[segment], 4).round().clip(1).astype(int),
        "monthly_spend": (spend[segment] * rng.lognormal(0, 0.4, ROWS)).round(2),
        "weekly_logins": rng.normal(logins[segment], 1.6).clip(0).round(1),
        "tickets": rng.poisson(tickets[segment]),
        "churned": np.where(rng.rand(ROWS) < leaving[segment], "yes", "no"),
    }
)
# As in a real export, there is a code for "unknown" and a typing error.
table[rng.choice(ROWS, 12, replace=False), "weekly_logins"] = -99
table[217, "months"] = 310
table.write_csv(Path(__file__).parent.parent / "datasets/accounts.csv")
