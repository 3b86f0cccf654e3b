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
        ids = np.argsort(-self.logits)
        # A stable sort takes four times as long as this one followed by a sort of the few ties.
        falling = self.logits[ids]
        same = np.flatnonzero(falling[1:] == falling[:-1])
        tied = np.union1d(same, same + 1)
        ids[tied] = ids[tied][np.lexsort((ids[tied], -falling[tied]))]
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
