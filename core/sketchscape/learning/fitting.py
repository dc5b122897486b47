"""Fitting a head to what the user showed, with the rest of the library as what it is not."""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from sketchscape.grids import PATCHES, Floats, Mask, pool
from sketchscape.labelling.base import FEATURES
from sketchscape.learning.extraction import extract, principal_space
from sketchscape.learning.heads import apply_head
from sketchscape.learning.lessons import Lesson


def fit_head(lessons: Sequence[Lesson], background: Floats) -> Floats:
    raise NotImplementedError
