"""Named clusters of the teacher's patches: labels for the photos that have no mask.

`clusters.npy` holds the centres, and `clusters.txt` says what each one shows. To look at them:

    python -m training.clusters DATA/train --work DIR [--add COUNT [--warm GLYPHS]]

writes contact sheets to DIR. `--add` first fits more centres, which then need names. The bundled
ones came from `--add 256`, then `--add 52 --warm tgdo` to tell autumn from harvest and sunset.
"""

import argparse
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageDraw
from sklearn.cluster import KMeans
from torch import Tensor
from torch.nn import functional

from sketchscape.grids import PIXELS
from training.files import batches, load
from training.photos import find_photos
from training.teacher import SIDE, patches

CENTRES = Path(__file__).with_suffix(".npy")
NAMES = Path(__file__).with_suffix(".txt")
TILE = 100


def read_names() -> list[str]:
    """The glyphs that may be right for each cluster, likeliest first. A mixed one has none."""
    names = [""] * len(load(CENTRES))
    for line in NAMES.read_text(encoding="utf-8").splitlines():
        if fields := line.partition("#")[0].split():
            glyphs, *numbers = fields
            for number in numbers:
                names[int(number)] = glyphs
    return names


def assign(tokens: Tensor) -> Tensor:
    """Each patch's (photos, 20 * 20) cluster, or -1 for the third that fits its own worst."""
    centres = load(CENTRES).float()
    best = [(_directions(tokens[batch]) @ centres.T).max(-1) for batch in batches(len(tokens), 32)]
    likeness, nearest = (torch.cat(parts) for parts in zip(*best, strict=True))
    for number in nearest.unique():
        members = nearest == number
        nearest[members & (likeness < likeness[members].quantile(1 / 3))] = -1
    return nearest


def _directions(tokens: Tensor) -> Tensor:
    return functional.normalize(patches(tokens).float(), dim=-1)


def _warm_patches(pixels: Tensor, tokens: Tensor, glyphs: str) -> Tensor:
    """Which (photos, 20 * 20) patches are yellow to red, in a cluster named for these labels."""
    wanted = torch.tensor([bool(name) and name[0] in glyphs for name in [*read_names(), ""]])
    centres = (torch.arange(SIDE) * 2 + 1) * PIXELS // (2 * SIDE)
    red, green, blue = pixels[:, centres[:, None], centres].flatten(1, 2).int().unbind(-1)
    return wanted[assign(tokens)] & (red > green + 5) & (red > blue + 25)


def _add_centres(tokens: Tensor, among: Tensor, count: int) -> None:
    places = among.nonzero()
    photo, patch = places[torch.randperm(len(places))[: 500 * count]].T
    sample = functional.normalize(patches(tokens)[photo, patch].float())
    means = KMeans(count, init="random", n_init=1, max_iter=30, random_state=0).fit(sample)
    added = functional.normalize(torch.tensor(means.cluster_centers_)).half()
    np.save(CENTRES, torch.cat([load(CENTRES), added]) if CENTRES.exists() else added)


def _tile(pixels: Tensor, inside: Tensor) -> Image.Image:
    """A photo with these of its patches outlined."""
    tile = np.array(Image.fromarray(pixels.numpy()).resize((TILE, TILE)))
    region = functional.interpolate(inside.view(1, 1, SIDE, SIDE).float(), TILE)
    tile[(functional.max_pool2d(region, 3, 1, 1) > region)[0, 0].numpy()] = (255, 0, 255)
    return Image.fromarray(tile)


def _draw_sheets(pixels: Tensor, clusters: Tensor, numbers: list[int], out: Path) -> None:
    """Show each cluster in six photos, 26 clusters to a sheet."""
    count = len(load(CENTRES))
    for page in batches(count, 26):
        sheet = Image.new("RGB", (13 * TILE, 13 * TILE))
        for place, cluster in enumerate(range(count)[page]):
            left, top = place % 2 * (13 * TILE // 2), place // 2 * TILE
            ImageDraw.Draw(sheet).text((left + 8, top + 40), str(cluster), font_size=22)
            inside = clusters[numbers] == cluster
            for column, pick in enumerate(inside.sum(1).float().multinomial(6)):
                tile = _tile(pixels[numbers[pick]], inside[pick])
                sheet.paste(tile, (left + TILE // 2 + column * TILE, top))
        sheet.save(out / f"clusters-{page.start:03}.jpg", quality=92)


def main() -> None:
    parser = argparse.ArgumentParser(description="Draw contact sheets of the clusters.")
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument("--add", type=int, metavar="COUNT")
    parser.add_argument("--warm", metavar="GLYPHS")
    options = parser.parse_args()
    torch.manual_seed(0)
    photos = find_photos(options.data)
    numbers = [n for n, photo in enumerate(photos) if photo.unmasked_outdoors]
    pixels, tokens = load(options.work / "photos.npy"), load(options.work / "tokens.npy")
    if options.add:
        among = torch.zeros(len(photos), SIDE**2, dtype=torch.bool)
        among[numbers] = True
        if options.warm:
            among &= _warm_patches(pixels, tokens, options.warm)
        _add_centres(tokens, among, options.add)
    _draw_sheets(pixels, assign(tokens), numbers, options.work)


if __name__ == "__main__":
    main()
