import subprocess
import sys

import pytest

from sketchscape.pictures.places import place_of


@pytest.mark.parametrize(
    ("position", "place"),
    [
        ((43.773, 11.256), "Florence, Tuscany, Italy"),
        ((48.8584, 2.2945), "Paris, Île-de-France, France"),  # A suburb's centre is nearer.
        ((51.5007, -0.1246), "City of Westminster, London, England, United Kingdom"),
        ((-33.857, 151.215), "Sydney, New South Wales, Australia"),
        ((37.57, 126.98), "Seoul, South Korea"),
        ((-16.8, -179.99), "Northern, Fiji"),  # Its nearest town is across the date line.
        ((42.3, 10.1), "Corsica, France"),
        ((40, 5.9), None),
        ((90, 0), None),
        ((-90, 180), None),
    ],
)
def test_a_position_is_named_as_far_as_it_is_known(position, place):
    assert place_of(position) == place


def test_the_towns_load_only_for_a_position_and_without_the_network():
    code = """
import sys
events = []
sys.addaudithook(lambda name, args: events.append(str(args[0]) if name == "open" else name))
from sketchscape.pictures.places import place_of
assert place_of(None) is None and not any("geocode" in event for event in events)
assert place_of((43.773, 11.256)) and any("geocode" in event for event in events)
assert not any(event.startswith("socket.") for event in events) and "scipy" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)
