"""Write reference.npz: what transformers makes of a few sample photos and phrases, in float32.

Run it with the `training` extra installed.
"""

from pathlib import Path

import numpy as np

SAMPLES = Path(__file__).parents[3] / "sample_library"
PHOTOS = ["camels.jpg", "berlin-cathedral.jpg", "bridge.jpg", "cloud.jpg"]
PHRASES = [
    "cat",
    "wedding dress",
    "two people on a bench by the sea, at dusk",
    "un vélo rouge",
    "Straßenbahn im Schnee",
    "старый маяк",
    "桜の木",
]


def main():

    # Imported here, as pytest collects this file without them.
    import torch
    from PIL import Image
    from transformers import AutoImageProcessor, AutoModel, AutoTokenizer

    from sketchscape.labelling.words.encoding import gaussian_windows
    from sketchscape.labelling.words.hub import REPOSITORY, REVISION

    model, processor, tokenizer = (
        kind.from_pretrained(REPOSITORY, revision=REVISION)
        for kind in (AutoModel, AutoImageProcessor, AutoTokenizer)
    )
    torch.set_grad_enabled(False)
    images = [Image.open(SAMPLES / name) for name in PHOTOS]
    vision = model.vision_model(processor(images, return_tensors="pt").pixel_values)
    lower = [phrase.lower() for phrase in PHRASES]
    ids = tokenizer(lower, padding="max_length", max_length=64, return_tensors="pt").input_ids

    # Attention over a single token returns its value, so this is the head under each window.
    pooled = torch.from_numpy(gaussian_windows()) @ vision.last_hidden_state[0]
    np.savez_compressed(
        Path(__file__).with_name("reference.npz"),
        photos=PHOTOS,
        wholes=vision.pooler_output.half(),
        first_regions=model.vision_model.head(pooled[:, None]).half(),
        phrases=PHRASES,
        phrase_vectors=model.text_model(ids).pooler_output.half(),
    )


if __name__ == "__main__":
    main()
