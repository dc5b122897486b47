from dataclasses import replace

import numpy as np

from sketchscape.labelling.words.adapter import PACKED_BYTES
from sketchscape.storage import embeddings, folders, packing, photos

IMPROVED = 0b10, bytes([255]) * 256, packing.pack_label_map(np.ones((64, 64), np.uint8))


def lacking(database, model="new"):
    with database.reading() as db:
        return embeddings.lacking(db, model).tolist()


def test_photos_lack_embeddings_newest_first_until_they_have_the_models_own(database, add):
    old, new, middle = (add(f"/{year}.jpg", taken=f"{year}-01-01") for year in (1950, 2020, 2000))
    assert lacking(database) == [new, middle, old]
    with database.writing() as db:
        embeddings.put_embeddings(db, new, "new", b"1")
        embeddings.put_embeddings(db, middle, "earlier", b"2")
        embeddings.put_embeddings(db, 99, "new", b"3", improved=IMPROVED)
        assert embeddings.progress(db, "new") == (1, 3)
        ids = np.array([middle, new, 99, old])
        assert embeddings.load_packed(db, ids, "new") == [None, b"1", None, None]
    assert lacking(database) == [middle, old]


def test_embeddings_from_a_thumbnail_last_until_the_photo_is_back(database, add):
    photo = add("/disk/a.jpg", offline=True)
    assert lacking(database) == [photo]
    with database.writing() as db:
        embeddings.put_embeddings(db, photo, "new", b"1", from_thumbnail=True)
    assert lacking(database) == []
    with database.writing() as db:
        folders.set_offline(db, [(b"/disk", b"a.jpg")], False)
    assert lacking(database) == [photo]


def test_relabelling_keeps_embeddings_but_not_the_labels_that_they_improved(database, add, record):
    photo = add("/a.jpg", "content")
    with database.writing() as db:
        embeddings.put_embeddings(db, photo, "new", b"1", improved=IMPROVED)
        assert (photos.load_label_maps(db, np.array([photo])) == 1).all()
        assert photos.add_photo(db, replace(record, fingerprint=b"content", model="other")) == photo
        (label_map,) = photos.load_label_maps(db, np.array([photo]))
    assert np.array_equal(label_map, packing.unpack_label_map(record.label_map))
    assert lacking(database) == []


def test_words_take_at_most_16_kb_a_photo_and_give_it_all_back(database, add):
    ids = np.array([add(f"/{number}.jpg") for number in range(60)])

    def size_and_probabilities():
        with database.reading() as db:
            probabilities = photos.load_probabilities(db, ids)
        database.close()
        return database.size_on_disk(), probabilities

    size, own = size_and_probabilities()
    with database.writing() as db:
        embeddings.set_words_on(db, True)
        for photo in ids.tolist():
            embeddings.put_embeddings(db, photo, "new", bytes(PACKED_BYTES), improved=IMPROVED)
    size_with_words, improved = size_and_probabilities()
    assert size_with_words - size <= 16_000 * len(ids)
    assert (improved[:, 1] == 1).all()

    embeddings.drop_all(database)
    size_after, after = size_and_probabilities()
    assert size_after <= size
    assert np.array_equal(after, own)
    with database.reading() as db:
        assert not embeddings.words_on(db)
