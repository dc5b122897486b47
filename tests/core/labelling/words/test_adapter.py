import numpy as np
import pytest

from sketchscape.labelling.words import adapter


def random_embeddings(seed):
    random = np.random.default_rng(seed)
    return adapter.adapt(
        random.standard_normal(768, np.float32), random.standard_normal((8, 8, 768), np.float32)
    )


def test_a_photo_takes_under_14_kb():
    assert len(adapter.pack_embeddings(random_embeddings(0))) == adapter.PACKED_BYTES < 14_000


def test_packing_keeps_each_photo_and_region_in_its_place():
    photos = [random_embeddings(seed) for seed in range(3)]
    unpacked = adapter.unpack_embeddings([adapter.pack_embeddings(photo) for photo in photos])
    for photo, whole, regions in zip(photos, *unpacked, strict=True):
        assert whole @ photo.whole == pytest.approx(1, abs=1e-3)
        assert (adapter.unit(regions) * adapter.unit(photo.regions)).sum(axis=-1).min() > 0.98


def test_a_photo_whose_regions_are_all_alike_is_packed_whole():
    plain = adapter.adapt(np.ones(768, np.float32), np.ones((8, 8, 768), np.float32))
    [regions] = adapter.unpack_embeddings([adapter.pack_embeddings(plain)]).regions
    np.testing.assert_allclose(regions, plain.regions, atol=1e-3)


def test_no_photos_unpack_to_empty_arrays():
    whole, regions = adapter.unpack_embeddings([])
    assert whole.shape == (0, adapter.WHOLE_SIZE)
    assert regions.shape == (0, 8, 8, adapter.REGION_SIZE)


def test_products_with_packed_regions_are_those_with_unpacked_ones():
    blobs = [adapter.pack_embeddings(random_embeddings(seed)) for seed in range(11)]
    vectors = np.random.default_rng(0).standard_normal((3, adapter.REGION_SIZE), np.float32)
    whole, regions = adapter.unpack_embeddings(blobs)
    same_whole, products = adapter.packed_products(blobs, vectors)
    np.testing.assert_array_equal(same_whole, whole)
    np.testing.assert_allclose(products, regions.reshape(11, 64, -1) @ vectors.T, atol=1e-3)
