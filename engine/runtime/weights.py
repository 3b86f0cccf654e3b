"""Single rows of the output head and the input embedding, read from disk when they are asked for."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from models.design import FLOAT_BYTES, Design, Place
from models.manifest import WEIGHTS
from models.store import DamagedModel, MissingModel


class Head:
    def __init__(self, folder: Path, design: Design) -> None:
        layout = design.layout
        self._folder, self._head, self._embedding = folder, layout[design.head_name], layout["embedding"]

    def column(self, id: int) -> NDArray[np.float32]:
        """The vector whose dot product with the hidden state is this token's logit."""
        return self._row(self._head, id)

    def embedding(self, id: int) -> NDArray[np.float32]:
        return self._row(self._embedding, id)

    def _row(self, matrix: Place, id: int) -> NDArray[np.float32]:
        rows, width = matrix.shape
        if not 0 <= id < rows:
            raise IndexError(f"There is no token {id} among {rows}.")
        offset = matrix.offset + int(id) * width * FLOAT_BYTES
        try:
            row = np.fromfile(self._folder / WEIGHTS, np.float32, count=width, offset=offset)
        except OSError as error:
            raise MissingModel(self._folder.name) from error
        if len(row) < width:
            raise DamagedModel(self._folder.name, f"{WEIGHTS} is cut short")
        return row
