"""Curves on two axes."""

import numpy as np

from ui.charts.drawing import Box, Drawing, Rect, Scale, Spot, Stroke, Trace
from ui.charts.type import LINE, elided, width_of
from ui.views.sheet import Curve, Plot

TICK, FLAG, POINT = 13, 15, 17
LEFT = 52


def heights(plot: Plot) -> tuple[float, float]:
    least = 110 + (len(plot.flags) + len(plot.points)) * POINT * LINE if plot.y.ticks else 50
    return least, 2000 if plot.y.ticks else 200


def draw(drawing: Drawing, plot: Plot, area: Rect) -> None:
    size, left = (18, LEFT) if plot.y.ticks else (15, 0)
    title = elided(plot.title, size, True, area.width - left)
    head = drawing.write(title, area.x + left, area.y + size * LINE / 2, size, bold=True)
    subtitle = elided(plot.subtitle, 14, False, area.right - head.right - 12)
    drawing.write(subtitle, head.right + 12, head.middle + 1, 14, "muted")
    foot = 22 * any(text for _, text in plot.x.ticks) + 16 * bool(plot.x.title) or 8 * bool(plot.y.ticks)
    top = head.bottom + (12 if plot.y.ticks else 2)
    frame = Rect(area.x + left, top, area.width - left, area.bottom - foot - top)
    across, up = Scale(plot.x, frame.x, frame.right), Scale(plot.y, frame.bottom, frame.y)
    _axes(drawing, frame, across, up)
    drawing.traces += [_trace(curve, across, up) for curve in plot.curves]
    for number, flag in enumerate(plot.flags):
        x = across.place(flag.x)
        drawing.marks.append(Stroke(((x, frame.y), (x, frame.bottom)), flag.role, 1.5, True))
        _tag(drawing, flag.text, x, frame.y + (number + 0.6) * FLAG * LINE * 1.05, FLAG, flag.role, frame)
    _points(drawing, plot, frame, across, up)
    if plot.sets_temperature:
        drawing.spots.append(Spot(frame, "temperature", across=across))


def _axes(drawing: Drawing, frame: Rect, across: Scale, up: Scale) -> None:
    last = float("inf")
    for value, text in up.axis.ticks:
        y = up.place(value)
        drawing.grounds.append(Stroke(((frame.x, y), (frame.right, y)), "grid"))
        if last - y >= TICK * LINE:
            drawing.write(text, frame.x - 7, y, TICK, "muted", anchor=1)
            last = y
    if not up.axis.ticks:
        drawing.grounds.append(Stroke(((frame.x, up.place(0)), (frame.right, up.place(0))), "grid"))
    for value, _ in across.axis.ticks:
        drawing.grounds.append(
            Stroke(((across.place(value), frame.y), (across.place(value), frame.bottom)), "grid")
        )
    drawing.write_ticks(across, frame.bottom + 13, TICK, Rect(frame.x - 5, 0, frame.width + 5, 0))
    drawing.write(across.axis.title, frame.x + frame.width / 2, frame.bottom + 30, 14, "muted", anchor=0.5)


def _trace(curve: Curve, across: Scale, up: Scale) -> Trace:
    x, y = across.places(curve.x), up.places(curve.y)
    if not curve.stems:
        return Trace(x, y, curve.role, 2.6 if up.axis.ticks else 1.8, curve.dashed, False)
    ends = np.column_stack([np.full_like(y, up.place(0)), y]).ravel()
    width = min(max((across.stop - across.start) / len(x) * 0.9, 0.6), 5)
    return Trace(np.repeat(x, 2), ends, curve.role, width, False, True)


def _points(drawing: Drawing, plot: Plot, frame: Rect, across: Scale, up: Scale) -> None:
    """Name each curve at its point, with the names pushed apart where they would meet."""
    points = sorted(plot.points, key=lambda point: -point.y)
    top = frame.y + len(plot.flags) * FLAG * LINE * 1.2
    pitch = min(POINT * LINE * 1.05, (frame.bottom - top) / max(len(points), 1))
    middles: list[float] = []
    for point in points:
        middles.append(max(up.place(point.y), (middles[-1] if middles else top - pitch / 2) + pitch))
    for number, point in enumerate(points):
        middle = min(middles[number], frame.bottom - pitch * (len(points) - number - 0.5))
        x, y = across.place(point.x), up.place(point.y)
        drawing.marks.append(Box(Rect(x - 5, y - 5, 10, 10), point.role, radius=5))
        side = _tag(drawing, point.text, x, middle, int(pitch / LINE / 1.04), point.role, frame, gap=26)
        drawing.marks.append(Stroke(((x, y), (x + side * 22, middle)), point.role))


def _tag(
    drawing: Drawing, text: str, x: float, middle: float, size: int, role: str, frame: Rect, gap: int = 8
) -> int:
    """Write beside an upright line, on the side that has room: 1 is right and −1 is left."""
    side = (
        1
        if x + gap + max(width_of(text, size, True), 200) <= frame.right or x < frame.x + frame.width / 2
        else -1
    )
    text = elided(text, size, True, (frame.right - x if side > 0 else x - frame.x) - gap)
    drawing.write(text, x + side * gap, middle, size, role, bold=True, anchor=side < 0, backed=True)
    return side
