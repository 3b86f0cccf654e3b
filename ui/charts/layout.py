"""Fits a Sheet to a size. The drawing is in units of its own, so type and lines scale together."""

import math

from ui.charts import bar_layout, passage_layout, plane_layout, plot_layout, strip_layout, text_layout
from ui.charts.drawing import Drawing, Rect
from ui.charts.type import shrunk
from ui.views.sheet import Bars, Beside, Block, Formula, Note, Passage, Plane, Plot, Sheet, Strip

SLIDE_AREA = 1024 * 576  # In the drawing's units.
MARGIN_X, MARGIN_Y = 26, 16
GAP, GAP_BESIDE = 9, 28
STRIP_GUTTER = 110


def lay_out(sheet: Sheet, width: float, height: float, zoom: float = 1.0) -> Drawing:
    scale = min(
        zoom * math.sqrt(width * height / SLIDE_AREA), width / (_least_width(sheet.blocks) + 2 * MARGIN_X)
    )
    while True:
        room = width / scale - 2 * MARGIN_X
        head, foot = _head(sheet, room), (Note(sheet.caption, size=12),) * bool(sheet.caption)
        needed = _stack_heights(head + sheet.blocks + foot, room)[0] + 2 * MARGIN_Y
        if needed <= height / scale:
            break
        scale *= max(0.9, min(0.99, height / scale / needed))  # Smaller type also wraps less, so go gently.
    drawing = Drawing(width / scale, height / scale)
    foot_height = _stack_heights(foot, room)[0]
    bottom = drawing.height - MARGIN_Y + 4 * bool(foot)
    _draw_stack(drawing, foot, Rect(MARGIN_X, bottom - foot_height, room, foot_height))
    body = Rect(MARGIN_X, MARGIN_Y, room, bottom - MARGIN_Y - (foot_height + GAP) * bool(foot))
    _draw_stack(drawing, head + sheet.blocks, body)
    return drawing


def _head(sheet: Sheet, room: float) -> tuple[Block, ...]:
    def large(text: str, keep_end: bool) -> Note:
        return Note(text, "ink", shrunk(text, 28, True, room, 21), True, lines=2, keep_end=keep_end)

    small = sheet.title or sheet.titled
    prompt = Note(sheet.prompt, size=20, lines=1, keep_end=True) if small else large(sheet.prompt, True)
    return tuple(note for note in (large(sheet.title, False), prompt) if note.text)


def _least_width(blocks: tuple[Block, ...]) -> float:
    def least(block: Block) -> float:
        if isinstance(block, Beside):
            widest = max(
                _least_width(stack) / weight
                for stack, weight in zip(block.stacks, block.weights, strict=True)
            )
            return widest * sum(block.weights) + GAP_BESIDE * (len(block.stacks) - 1)
        if isinstance(block, Bars):
            return bar_layout.least_width(block)
        return 170 if isinstance(block, Note | Formula) else 460 if isinstance(block, Passage) else 320

    return max(map(least, blocks), default=170)


def _widths(block: Beside, width: float) -> list[float]:
    room = width - GAP_BESIDE * (len(block.stacks) - 1)
    return [room * weight / sum(block.weights) for weight in block.weights]


def _heights(block: Block, width: float) -> tuple[float, float]:
    """The least that the block needs, and the most that it can use."""
    match block:
        case Bars():
            return bar_layout.heights(block, width)
        case Plot():
            return plot_layout.heights(block)
        case Plane():
            return 280, max(width, 280)
        case Beside():
            stacks = [_stack_heights(*pair) for pair in zip(block.stacks, _widths(block, width), strict=True)]
            return max(least for least, _ in stacks), max(most for _, most in stacks)
        case Strip():
            height = strip_layout.height(block)
        case Passage():
            height = passage_layout.height(block, width)
        case Formula():
            height = text_layout.formula_height(block)
        case Note():
            height = text_layout.note_height(block, width)
    return height, height


def _stack_heights(blocks: tuple[Block, ...], width: float) -> tuple[float, float]:
    heights, gaps = [_heights(block, width) for block in blocks], GAP * max(len(blocks) - 1, 0)
    return sum(least for least, _ in heights) + gaps, sum(most for _, most in heights) + gaps


def _draw_stack(drawing: Drawing, blocks: tuple[Block, ...], area: Rect) -> None:
    heights = [_heights(block, area.width) for block in blocks]
    spare = area.height - sum(least for least, _ in heights) - GAP * (len(blocks) - 1)
    wanted = sum(most - least for least, most in heights)
    granted = min(1.0, max(spare, 0) / wanted) if wanted else 0.0
    gap = GAP + min(14, max(spare - wanted, 0) / max(len(blocks), 1))
    y, gutter = area.y, float(STRIP_GUTTER)
    for block, (least, most) in zip(blocks, heights, strict=True):
        rect = Rect(area.x, y, area.width, least + granted * (most - least))
        y = rect.bottom + gap
        match block:
            case Bars():
                gutter = bar_layout.draw(drawing, block, rect)
            case Strip():
                strip_layout.draw(drawing, block, rect, gutter)
            case Plot():
                plot_layout.draw(drawing, block, rect)
            case Plane():
                plane_layout.draw(drawing, block, rect)
            case Passage():
                passage_layout.draw(drawing, block, rect)
            case Formula():
                text_layout.draw_formula(drawing, block, rect)
            case Note():
                text_layout.draw_note(drawing, block, rect)
            case Beside():
                x = rect.x
                for stack, width in zip(block.stacks, _widths(block, rect.width), strict=True):
                    _draw_stack(drawing, stack, Rect(x, rect.y, width, rect.height))
                    x += width + GAP_BESIDE
