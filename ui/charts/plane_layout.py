"""Token vectors and a hidden state as arrows on a plane."""

import math

from ui.charts.drawing import Box, Drawing, Rect, Scale, Spot, Stroke
from ui.charts.type import LINE, elided, width_of
from ui.views.numbers import fixed
from ui.views.sheet import Axis, Plane, Point

SIZE = 17
GRIP = 16


def draw(drawing: Drawing, plane: Plane, area: Rect) -> None:
    side = min(area.width, area.height)
    frame = Rect(area.x + (area.width - side) / 2, area.y, side, side)
    axis = Axis(-plane.reach, plane.reach)
    across, up = Scale(axis, frame.x, frame.right), Scale(axis, frame.bottom, frame.y)
    step = math.ceil(plane.reach / 6)
    for line in range(-(plane.reach // step) * step, plane.reach + 1, step):
        x, y, role = across.place(line), up.place(line), "grid" if line else "muted"
        drawing.grounds += [
            Stroke(((x, frame.y), (x, frame.bottom)), role),
            Stroke(((frame.x, y), (frame.right, y)), role),
        ]
    drawing.spots.append(Spot(frame, "hidden_state", 0, 0, across, up))
    taken: list[Rect] = []
    for id, point in [*enumerate(plane.tokens), (None, plane.hidden_state)]:
        x, y = across.place(point.x), up.place(point.y)
        _arrow(drawing, (across.place(0), up.place(0)), (x, y), point.role, 5 if id is None else 3)
        grip = Rect(x - GRIP, y - GRIP, 2 * GRIP, 2 * GRIP)
        drawing.spots.append(Spot(grip, "hidden_state" if id is None else "vector", id or 0, 0, across, up))
        if id is None:
            drawing.marks.append(Box(grip, "edit", radius=GRIP, hollow=True))
        _name(drawing, point, x, y, frame, taken)


def _arrow(
    drawing: Drawing, start: tuple[float, float], tip: tuple[float, float], role: str, width: float
) -> None:
    length = math.dist(start, tip)
    if length < 1:
        return
    along, head = complex(tip[0] - start[0], tip[1] - start[1]) / length, min(length, 4 * width + 2)
    neck, left, right = (complex(*tip) - along * head * turn for turn in (1, 1 + 0.45j, 1 - 0.45j))
    drawing.marks.append(Stroke((start, (neck.real, neck.imag)), role, width))
    drawing.marks.append(Stroke((tip, (left.real, left.imag), (right.real, right.imag)), role, 0))


def _name(drawing: Drawing, point: Point, x: float, y: float, frame: Rect, taken: list[Rect]) -> None:
    """Put the name at the nearest free place past the arrow's tip."""
    text = f"{elided(point.text, SIZE, True, frame.width / 3)} ({fixed(point.x)}, {fixed(point.y)})"
    width, height, away = width_of(text, SIZE, True), SIZE * LINE, -1 if point.y >= 0 else 1
    left = min(max(x - width / 2, frame.x), frame.right - width)
    for lines in (1, -1, 2, -2, 3, -3, 4, -4):
        rect = Rect(left, y + away * lines * (height + 7) - height / 2, width, height)
        inside = frame.y <= rect.y and rect.bottom <= frame.bottom
        if inside and not any(rect.meets(other) for other in taken):
            role = "edit_text" if point.role == "edit" else "ink"
            taken.append(drawing.write(text, left, rect.middle, SIZE, role, bold=True, backed=True))
            return
