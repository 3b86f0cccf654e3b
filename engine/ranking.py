"""One set of logits, sorted once, so that no dial has to sort."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.softmax import Ids, Logits, Shares, softmax


@dataclass(frozen=True, eq=False)
class Ranking:
    logits: Logits  # [vocabulary], by id

    @cached_property
    def ids(self) -> Ids:
        """By falling logit. A tie goes to the lower id."""
        # A radix sort on the two halves of a float32's bits, which is all that a model's logits have.
        # NumPy sorts 16-bit numbers that way, several times faster than floats.
        with np.errstate(over="ignore", under="ignore"):
            bits = (np.float32(0) - self.logits.astype(np.float32)).view(np.int32)
        bits ^= (bits >> 31) & 0x7FFFFFFF  # Negative floats count the other way.
        ids = np.argsort(bits.astype(np.uint16), kind="stable")
        ids = ids[np.argsort((bits >> 16).astype(np.int16)[ids], kind="stable")]
        falling = self.logits[ids]
        if (falling[1:] > falling[:-1]).any():  # Some differ only beyond float32's digits.
            return ids[np.argsort(-falling, kind="stable")]
        return ids

    @cached_property
    def falling(self) -> Logits:
        return self.logits[self.ids]

    @cached_property
    def allowed(self) -> int:
        """How many tokens are not banned."""
        return int(np.count_nonzero(self.logits > -np.inf))

    @cached_property
    def softmax(self) -> Shares:
        return softmax(self.logits)

    @cached_property
    def ranks(self) -> Ids:
        """By id, counted from 1."""
        ranks = np.empty_like(self.ids)
        ranks[self.ids] = np.arange(1, len(ranks) + 1)
        return ranks
