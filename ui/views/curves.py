"""Each token's share as a curve over the temperature."""

from functools import lru_cache

import numpy as np

from engine.formats.tables import Table
from engine.ranking import Ranking
from engine.snapshot import Snapshot
from engine.softmax import softmax
from ui.views import axes
from ui.views.numbers import dial, percent_or_none
from ui.views.rows import Rows, shown_ids
from ui.views.sheet import Body, Curve, Flag, Formula, Moment, Note, Numbers, Plot, Point, Term

COLDEST, HOTTEST = 0.01, 100.0
TEMPERATURES = np.geomspace(COLDEST, HOTTEST, 121)
SERIES = 6  # As many as can be told apart.


def curves(snapshot: Snapshot, _: Moment) -> Body:
    temperature = snapshot.scene.temperature
    rows = Rows(snapshot, Moment(0.0), shown_ids(snapshot, SERIES - 1))
    shares = _over_temperature(snapshot.penalised, tuple(rows.ids))
    now = [float(snapshot.tempered[id]) for id in rows.ids]
    if rows.others is not None:
        now.append(float(snapshot.tempered[rows.others].sum()))
    roles = ["muted" if row.apart else f"series_{place % SERIES}" for place, row in enumerate(rows.rows)]
    cursor = min(max(temperature, COLDEST), HOTTEST)
    plot = Plot(
        "Share of each token",
        "from greedy at the left to uniform at the right",
        axes.logarithmic(COLDEST, HOTTEST, lambda n: dial(10.0**n), "temperature"),
        axes.for_shares(1),
        tuple(Curve(TEMPERATURES, shares[n], roles[n], dashed=row.apart) for n, row in enumerate(rows.rows)),
        (Flag(cursor, f"T = {dial(temperature)}", "ink"),),
        tuple(
            Point(cursor, share, f"{row.label[:24]}  {percent_or_none(share)}", role)
            for row, share, role in zip(rows.rows, now, roles, strict=True)
        ),
        sets_temperature=True,
    )
    boltzmann = Formula(
        (
            Term("This is the Boltzmann distribution, p ∝ ", role="muted"),
            Term("e", "−E / kT"),
            Term(", with −z for the energy E.", role="muted"),
        ),
        18,
    )
    off_scale = [Note("The dial is beyond this axis, so the cursor waits at its end.")] * (
        cursor != temperature
    )
    headers = ("temperature", *(row.label for row in rows.rows))
    lines = np.vstack([TEMPERATURES, shares[: len(rows.rows)]]).T
    return Body(
        (plot, boltzmann, *off_scale), lambda: Table(headers, tuple(tuple(line) for line in lines.tolist()))
    )


@lru_cache(maxsize=1)
def _over_temperature(ranking: Ranking, ids: tuple[int, ...]) -> Numbers:
    """[ids and then the others, temperatures]"""
    columns = []
    for temperature in TEMPERATURES:
        shares = softmax(ranking.logits, temperature)
        named = shares[list(ids)]
        shares[list(ids)] = 0
        columns.append([*named, shares.sum()])
    return np.array(columns).T
