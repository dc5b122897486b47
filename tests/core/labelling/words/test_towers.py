import numpy as np

from sketchscape.labelling import words
from sketchscape.pictures import open_picture


def test_a_photo_gives_tokens_regions_and_a_whole(tiny_words, samples_folder):
    picture = open_picture(samples_folder / "camels.jpg")
    encoding = words.encode_picture(picture)
    assert [array.shape for array in encoding] == [(14, 14, 768), (8, 8, 768), (768,)]
    assert np.isclose(np.linalg.norm(words.embed_picture(picture).whole), 1)
    assert words.embed_phrase("cat") @ words.embed_phrase("dog") < 0.5


def test_a_word_in_any_language_finds_its_photo(real_words, samples_folder):
    names = ["camels", "berlin-cathedral", "cloud", "bridge"]
    pictures = (open_picture(samples_folder / f"{name}.jpg") for name in names)
    wholes = np.stack([words.embed_picture(picture).whole for picture in pictures])
    for phrase in ("camels", "Kamele", "верблюды", "骆驼", "جمال في الصحراء"):
        assert names[np.argmax(wholes @ words.embed_phrase(phrase))] == "camels", phrase
