import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from onnx.numpy_helper import to_array
from PIL import Image

from sketchscape.labelling import words
from sketchscape.labelling.words.adapter import unit
from sketchscape.labelling.words.encoding import gaussian_windows
from sketchscape.labelling.words.graph import quantise
from sketchscape.pictures import Picture, open_picture


@pytest.fixture(scope="module")
def reference():
    with np.load(Path(__file__).parents[3] / "data/words/reference.npz") as arrays:
        return dict(arrays)


def cosine(ours, theirs):
    return (unit(ours) * unit(theirs.astype(np.float32))).sum(axis=-1)


def test_phrases_match_transformers(real_words, reference):
    ours = np.stack([words.embed_phrase(str(phrase)) for phrase in reference["phrases"]])
    assert cosine(ours, reference["phrase_vectors"]).min() > 0.995


def test_photos_match_transformers(real_words, reference, samples_folder):
    ours = [words.encode_picture(open_picture(samples_folder / n)) for n in reference["photos"]]
    assert cosine(np.stack([each.whole for each in ours]), reference["wholes"]).min() > 0.975

    # All of a photo's regions are alike, so compare what sets them apart as well.
    regions, theirs = ours[0].regions.reshape(64, -1), reference["first_regions"].astype(np.float32)
    assert cosine(regions, theirs).mean() > 0.93
    assert cosine(regions - regions.mean(axis=0), theirs - theirs.mean(axis=0)).mean() > 0.75


def test_a_word_in_any_language_finds_its_photo(real_words, reference):
    for phrase in ("camels", "Kamele", "верблюды", "骆驼", "جمال في الصحراء"):
        best = np.argmax(unit(reference["wholes"].astype(np.float32)) @ words.embed_phrase(phrase))
        assert reference["photos"][best] == "camels.jpg", phrase


@pytest.mark.parametrize(
    ("colour", "size"), [("black", (1, 1)), ("white", (4000, 3)), ("red", (300, 200))]
)
def test_a_blank_picture_survives_token_merging(real_words, colour, size):
    encoding = words.encode_picture(Picture(Image.new("RGB", size, colour), *size))
    assert all(np.isfinite(array).all() for array in encoding)
    others = max(encoding.whole @ words.embed_phrase(phrase) for phrase in ("dog", "green"))
    assert encoding.whole @ words.embed_phrase(f"a plain {colour} background") > others


def can_saturate(integers):
    """Whether neighbours in (outputs, inputs) weights, times inputs of 255, overflow 16 bits."""
    return 255 * int(np.abs(integers[:, 0::2].astype(np.int16) + integers[:, 1::2]).max()) >= 2**15


@given(arrays(np.float32, (3, 8), elements=st.floats(-1024, 1024, width=32)))
def test_quantised_weights_are_close_and_cannot_saturate(weight):
    integers, steps = quantise(weight)
    assert not can_saturate(integers)
    assert (np.abs(integers * steps[:, None] - weight) <= 0.501 * steps[:, None]).all()


@pytest.mark.parametrize("name", ["vision", "head", "text"])
def test_no_installed_weights_can_saturate_without_vnni(real_words, name):
    constants = onnx.load(words.model_folder() / f"{name}.onnx").graph.initializer
    matrices = [each for each in constants if each.data_type == onnx.TensorProto.INT8]
    assert matrices
    assert not any(can_saturate(to_array(matrix).T) for matrix in matrices)


def test_a_photo_gives_tokens_regions_and_a_whole(tiny_words, samples_folder):
    picture = open_picture(samples_folder / "camels.jpg")
    encoding = words.encode_picture(picture)
    assert [array.shape for array in encoding] == [(14, 14, 768), (8, 8, 768), (768,)]
    assert np.allclose(words.embed_picture(picture).whole, unit(encoding.whole))


def test_regions_run_by_row_and_then_column():
    windows = gaussian_windows().reshape(8, 8, 14, 14)
    assert np.allclose(windows.sum(axis=(2, 3)), 1)
    assert np.unravel_index(windows[0, 7].argmax(), (14, 14)) == (0, 13)


def test_case_spacing_and_composition_make_no_difference(tiny_words):
    typed = unicodedata.normalize("NFD", "  Café\u00a0 TERRACE\n")
    assert np.array_equal(words.embed_phrase(typed), words.embed_phrase("café terrace"))
    assert words.embed_phrase("cat") @ words.embed_phrase("dog") < 0.5


def test_the_end_of_a_long_sentence_counts(tiny_words):
    start = "é" * 200
    assert words.embed_phrase(start + "cat" * 200) @ words.embed_phrase(start + "fog" * 200) < 0.9


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=10)
@given(st.text(st.characters(), max_size=40) | st.sampled_from(["", "\0", "\udce9", "<eos>"]))
def test_any_text_gives_a_unit_vector(real_words, text):
    assert np.isclose(np.linalg.norm(words.embed_phrase(text)), 1)


def test_threads_get_the_same_unchangeable_vectors(tiny_words):
    phrases = [f"thing {number}" for number in range(16)]
    with ThreadPoolExecutor(4) as pool:
        vectors = list(pool.map(words.embed_phrase, phrases))
    words.load_text().embed.cache_clear()
    assert np.array_equal(vectors, [words.embed_phrase(phrase) for phrase in phrases])
    with pytest.raises(ValueError, match="read-only"):
        vectors[0] *= 2


def modules_after(code):
    script = f"import sys; from sketchscape.labelling import words; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_libraries_are_loaded_only_when_they_are_needed(tiny_words):
    installing = {"huggingface_hub", "onnx", "safetensors", "filelock", "PIL"}
    asked = modules_after("words.model_id(); words.is_installed(); words.install()")
    assert not asked & {*installing, "onnxruntime", "sentencepiece"}
    assert not modules_after("words.embed_phrase('dog')") & installing
