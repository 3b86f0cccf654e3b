"""One bar from 0 to 1, shared out among tokens."""

from ui.charts.drawing import Box, Drawing, Rect, Spot, Stroke
from ui.charts.type import LINE, elided, shrunk, width_of
from ui.views.sheet import Strip

POINTER_HEIGHT = 24
SIZE = 16


def height(strip: Strip) -> float:
    return strip.height + POINTER_HEIGHT * strip.pointer_room


def draw(drawing: Drawing, strip: Strip, area: Rect, gutter: float) -> None:
    gutter = max(gutter, width_of(strip.label, SIZE) + 14)
    bar = Rect(area.x + gutter, area.bottom - strip.height, area.width - gutter, strip.height)
    drawing.write(strip.label, bar.x - 14, bar.middle, SIZE, "muted", anchor=1)
    if not strip.segments:
        drawing.grounds.append(Box(bar, "track", radius=4))
    for segment in strip.segments:
        width = (segment.stop - segment.start) * bar.width
        rect = Rect(bar.x + segment.start * bar.width, bar.y, max(width - 2, width / 2), bar.height)
        drawing.grounds.append(Box(rect, segment.role, (strip.label, segment.id), min(4, rect.width / 2)))
        if segment.id is not None:
            drawing.spots.append(Spot(rect, "row", segment.id))
        lines, bold = segment.label.split("\n"), segment.text_role == "on_bar"
        size = min(
            shrunk(line, min(SIZE + (bar.height > 60) * 4, 20), bold, rect.width - 6, 12) for line in lines
        )
        if all(width_of(line, size, bold) <= rect.width - 4 for line in lines):
            for number, line in enumerate(lines):
                middle = bar.middle + (number - (len(lines) - 1) / 2) * size * LINE
                drawing.write(
                    line, rect.x + rect.width / 2, middle, size, segment.text_role, bold=bold, anchor=0.5
                )
    above = bar.y - POINTER_HEIGHT / 2 - 1
    if strip.pointer:
        u, text = strip.pointer
        x = bar.x + u * bar.width
        drawing.marks.append(Stroke(((x - 7, bar.y - 14), (x + 7, bar.y - 14), (x, bar.y - 1)), "ink", 0))
        on_left = u > 0.5
        text = elided(text, SIZE, True, bar.width / 2 - 14)
        drawing.write(text, x + (-12 if on_left else 12), above, SIZE, bold=True, anchor=on_left)
    elif strip.pointer_room:
        drawing.write("0", bar.x, above + 3, 13, "muted")
        drawing.write("1", bar.right - 2, above + 3, 13, "muted", anchor=1)
