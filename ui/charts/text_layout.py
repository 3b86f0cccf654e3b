"""Notes and typeset formulas."""

from ui.charts.drawing import Drawing, Rect, Stroke
from ui.charts.type import LINE, width_of, wrapped
from ui.views.sheet import Formula, Fraction, Note, Term

POWER = 0.7  # The size of an exponent, in type sizes.
RAISE = 0.32


def note_lines(note: Note, width: float) -> tuple[str, ...]:
    return wrapped(note.text, note.size, note.bold, int(width), note.lines, note.keep_end)


def note_height(note: Note, width: float) -> float:
    return len(note_lines(note, width)) * note.size * LINE


def draw_note(drawing: Drawing, note: Note, area: Rect) -> None:
    drawing.write_lines(note_lines(note, area.width), area.x, area.y, note.size, note.role, note.bold)


def formula_height(formula: Formula) -> float:
    return formula.size * (3.0 if any(isinstance(part, Fraction) for part in formula.parts) else 1.55)


def draw_formula(drawing: Drawing, formula: Formula, area: Rect) -> None:
    size = formula.size
    while size > 4 and _width(formula.parts, size) > area.width:
        size -= 1
    _draw_parts(
        drawing, formula.parts, area.x + (area.width - _width(formula.parts, size)) / 2, area.middle, size
    )


def _width(parts: tuple[Term | Fraction, ...], size: int) -> float:
    return sum(
        max(_width(part.top, size), _width(part.bottom, size)) + size / 2
        if isinstance(part, Fraction)
        else width_of(part.text, size) + width_of(part.power, round(size * POWER))
        for part in parts
    )


def _draw_parts(
    drawing: Drawing, parts: tuple[Term | Fraction, ...], x: float, middle: float, size: int
) -> None:
    for part in parts:
        width = _width((part,), size)
        if isinstance(part, Fraction):
            drawing.marks.append(Stroke(((x, middle), (x + width, middle)), "ink", 1.5))
            for terms, drop in ((part.top, -0.66), (part.bottom, 0.84)):
                _draw_parts(drawing, terms, x + (width - _width(terms, size)) / 2, middle + drop * size, size)
        else:
            # SVG readers drop the spaces at the ends of a text, so they become distance.
            indent = width_of(part.text, size) - width_of(part.text.lstrip(" "), size)
            drawing.write(part.text.strip(" "), x + indent, middle, size, part.role)
            drawing.write(
                part.power,
                x + width_of(part.text, size),
                middle - RAISE * size,
                round(size * POWER),
                part.role,
            )
        x += width
