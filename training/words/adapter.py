"""Fitting the adapter, so that a word's detector says where the word is."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from sketchscape.grids import BLOCKS, UNPAINTED, Floats, pool
from sketchscape.labelling.words import adapter
from sketchscape.labelling.words.adapter import KEY_SIZE, REGION_SIZE, WHOLE_SIZE, Weights
from sketchscape.sketching.labels import BUILT_IN
from training.matcher.descent import descend
from training.words.photos import Box, Photo, is_held_out

HIDDEN, RANK = 64, 32
DROPOUT = 0.4
DRAWN, BOXED, MASKED = 10, 20, 8
"""The photos of each kind in a step."""
PHRASE_WEIGHT, SALIENCE_WEIGHT, KEEPING_WEIGHT = 0.15, 0.5, 0.5
KEPT_WORDS = 64
"""The words in a step whose maps are held to the model's own."""
MASK_WORDS = [
    "sky", "water", "mountain", "rock", "snow", "sand", "trees", "grass", "road", "building",
    "vehicle", "animal",
]  # fmt: skip
MAIN_THINGS = 3
_SCENE_SHARE = 0.5


class Adapter(nn.Module):
    """Parameters of about the same size, from which the Weights follow."""

    def __init__(self, photos: Sequence[Photo], usual_phrase: Tensor) -> None:
        super().__init__()
        wholes = _stacked(photo.whole for photo in photos)
        regions = _stacked(photo.regions[row % 5 :: 5][:12] for row, photo in enumerate(photos))
        self.mean_whole, self.mean_region = wholes.mean(0), regions.mean((0, 1))
        mixed = regions - self.mean_region + _SCENE_SHARE * (wholes - self.mean_whole)[:, None]
        variances, axes = torch.linalg.eigh(mixed.flatten(0, 1).T.cov())
        variances, axes = variances.flip(0)[:REGION_SIZE], axes.flip(1)[:, :REGION_SIZE]
        self.components = axes / variances.sum().sqrt()
        self.spread = (variances / variances.sum()).sqrt()
        self.usual_phrase = usual_phrase

        def zeros(*shape: int) -> nn.Parameter:
            return nn.Parameter(torch.zeros(shape))

        def noise(inputs: int, outputs: int) -> nn.Parameter:
            return nn.Parameter(torch.randn(inputs, outputs) / (3 * inputs) ** 0.5)

        self.reading, self.reading_bias = noise(REGION_SIZE, HIDDEN), zeros(HIDDEN)
        self.convolution = noise(9 * HIDDEN, HIDDEN)
        self.gain, self.attention = zeros(HIDDEN, 1), noise(HIDDEN, 2 * KEY_SIZE)
        self.correction = zeros(HIDDEN, REGION_SIZE)
        self.phrase_down, self.phrase_up = noise(WHOLE_SIZE, RANK), zeros(RANK, REGION_SIZE)
        self.phrase_offset, self.phrase_prior = zeros(REGION_SIZE), zeros(WHOLE_SIZE)
        self.salient = zeros(REGION_SIZE)
        places = torch.cartesian_prod(torch.arange(BLOCKS), torch.arange(BLOCKS))
        self.offsets = (places[:, None] - places).abs().unbind(-1)
        self.nearness = nn.Parameter(-0.7 * places.float().norm(dim=1).view(BLOCKS, BLOCKS))
        # `weights` names these.
        self.numbers = nn.Parameter(torch.tensor([0.9, 0.9, _SCENE_SHARE, 1.4, -4.6, -2, 0.7, -1]))

    def weights(self) -> Weights:
        *mixture, slope, bias, on_spread, on_mean, salient_bias = self.numbers
        down, up = 20 * self.phrase_down, 0.05 * self.phrase_up
        prior = 3 * self.phrase_prior + 30 * on_mean * self.mean_region
        # Phrases share much of their direction, which the offset and the bias take out again.
        usual = self.usual_phrase
        usual_spread = (usual @ self.components * self.spread).norm()
        bias = bias - usual @ prior - on_spread * usual_spread.log()
        return Weights(
            mean_whole=self.mean_whole,
            mean_region=self.mean_region,
            components=self.components,
            spread=self.spread,
            reading=12 * self.reading,
            reading_bias=self.reading_bias,
            convolution=self.convolution,
            outputs=torch.cat([0.3 * self.gain, 0.5 * self.attention, 0.1 * self.correction], 1),
            nearness=self.nearness[self.offsets],
            mixture=torch.stack(mixture) * 0.6,
            phrase_down=down,
            phrase_up=up,
            phrase_offset=0.05 * self.phrase_offset - usual @ down @ up,
            phrase_prior=prior,
            calibration=torch.stack([slope, bias, on_spread]),
            salient_vector=5 * self.salient,
            salient_bias=salient_bias,
        )


def principal_components(weights: Weights, photos: Sequence[Photo]) -> tuple[Tensor, Tensor]:
    """The (photos, 384) scenes and (photos, 64, 384) regions that the adapter starts from."""
    scenes = _stacked(photo.whole for photo in photos) - weights.mean_whole
    regions = [
        (_stacked(photo.regions for photo in photos[start : start + 100]) - weights.mean_region)
        @ weights.components
        for start in range(0, len(photos), 100)
    ]
    return scenes @ weights.components, torch.cat(regions)


def adapted(weights: Weights, scenes: Tensor, regions: Tensor, dropout: float = 0) -> Tensor:
    cues = adapter.context(weights, functional.dropout(regions, dropout))
    return adapter.corrected(weights, scenes, regions, cues, torch)


def logits(regions: Tensor, detector: adapter.Detector) -> Tensor:
    """(photos, 64, words)."""
    return regions @ detector.vector.T + detector.bias


def fit(photos: Sequence[Photo], phrases: Mapping[str, Tensor], steps: int) -> Weights:
    """Take the vector of every word of the photos, and of any others that must keep their sense."""
    random = np.random.default_rng(0)
    vocabulary = torch.stack([one for word, one in phrases.items() if not is_held_out(word)])
    model = Adapter(photos, vocabulary.mean(0))
    scenes, regions = principal_components(model.weights(), photos)
    labels = _Labels(photos, phrases)
    kinds = [
        ([row for row, photo in enumerate(photos) if photo.drawn], DRAWN),
        ([row for row, photo in enumerate(photos) if photo.label_map is None], BOXED),
        ([row for row, photo in enumerate(photos) if photo.label_map is not None], MASKED),
    ]

    def loss_at(step: int) -> Tensor:
        rows = np.concatenate([random.choice(some, count, False) for some, count in kinds])
        weights, plain = model.weights(), regions[rows]
        order = torch.arange(BLOCKS**2).view(BLOCKS, BLOCKS).flip([1] if step % 2 else []).flatten()
        found = adapted(weights, scenes[rows], plain[:, order], DROPOUT)[:, order]
        kept = vocabulary[random.choice(len(vocabulary), KEPT_WORDS)]
        return (
            labels.loss(weights, found, rows)
            + PHRASE_WEIGHT * _phrase_loss(weights, found, [photos[row] for row in rows], phrases)
            + KEEPING_WEIGHT * _keeping_loss(weights, found, plain + 0.3 * scenes[rows, None], kept)
        )

    descend(model, [model.numbers, model.nearness], loss_at, steps, rate=0.003, decay=0.3)
    return model.requires_grad_(False).weights()


class _Labels:
    """The words that are known to be present or absent in each region, and its salience."""

    def __init__(self, photos: Sequence[Photo], phrases: Mapping[str, Tensor]) -> None:
        boxed = sorted({box.word for photo in photos for box in photo.boxes})
        words = [word for word in boxed if not is_held_out(word)] + MASK_WORDS
        self._phrases = torch.stack([phrases[word] for word in words])
        # Salience comes last, as one more word.
        truth = np.zeros((len(photos), BLOCKS**2, len(words) + 1), np.float32)
        known = np.zeros_like(truth)
        masked = slice(-1 - len(MASK_WORDS), -1)
        for row, photo in enumerate(photos):
            if photo.label_map is None:
                for word in {box.word for box in photo.boxes} & set(words):
                    own = (box for box in photo.boxes if box.word == word)
                    truth[row, :, words.index(word)] = _cover(own)
                main = sorted(photo.boxes, key=lambda box: -box.area)[:MAIN_THINGS]
                truth[row, :, -1] = _cover(main)
                known[row, :, : masked.start] = known[row, :, -1] = 1
            else:
                cells = np.array([BUILT_IN.named(word).code for word in MASK_WORDS])
                shares = pool(photo.label_map == cells[:, None, None], BLOCKS).reshape(-1, 64).T
                labelled = pool(photo.label_map != UNPAINTED, BLOCKS).reshape(-1, 1)
                truth[row, :, masked] = shares / labelled.clip(min=1e-3)
                known[row, :, masked] = labelled
        # A rare word's few regions count for more, by the square root of its rarity.
        shares = (truth * known).sum((0, 1)) / known.sum((0, 1)) + 3e-4
        emphasis = shares**-0.5 / np.sqrt(shares[: masked.start]).sum()
        emphasis[-1] = SALIENCE_WEIGHT
        self._truth, self._weights = torch.tensor(truth), torch.tensor(known * emphasis)

    def loss(self, weights: Weights, found: Tensor, rows: np.ndarray) -> Tensor:
        salient = adapter.salience_detector(weights)
        on_words = logits(found, adapter.detector(weights, self._phrases, torch))
        odds = torch.cat([on_words, (found @ salient.vector + salient.bias)[..., None]], -1)
        losses = functional.binary_cross_entropy_with_logits(
            odds, self._truth[rows], self._weights[rows], reduction="none"
        )
        return losses.sum(-1).mean()


def _phrase_loss(
    weights: Weights, found: Tensor, photos: Sequence[Photo], phrases: Mapping[str, Tensor]
) -> Tensor:
    """A drawn phrase must pick out its own box. It may well be in other photos too, unmarked."""
    boxes = [
        (row, box)
        for row, photo in enumerate(photos)
        for box in photo.drawn
        if not is_held_out(box.word)
    ]
    detector = adapter.detector(weights, torch.stack([phrases[b.word] for _, b in boxes]), torch)
    likelihoods = functional.logsigmoid(logits(found, detector))
    covers = _stacked(box.cover() for _, box in boxes)
    own = likelihoods[[row for row, _ in boxes], :, range(len(boxes))]
    return (likelihoods.logsumexp((0, 1)) - (own * covers).sum(1) / covers.sum(1)).mean()


def _keeping_loss(weights: Weights, found: Tensor, plain: Tensor, phrases: Tensor) -> Tensor:
    """Words without boxes must favour the regions that the model itself does."""
    before = plain.flatten(0, 1) @ (phrases @ weights.components).T
    after = logits(found, adapter.detector(weights, phrases, torch)).flatten(0, 1)
    return functional.cross_entropy(after.T, (1.5 * before / before.std(0)).T.softmax(-1))


def _cover(boxes: Iterable[Box]) -> Floats:
    return np.array([box.cover() for box in boxes]).reshape(-1, BLOCKS**2).max(axis=0, initial=0)


def _stacked(arrays: Iterable[Floats]) -> Tensor:
    return torch.tensor(np.stack(list(arrays))).float()
