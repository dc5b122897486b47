"""From a query to ranked photos. `engine.search` is the way in."""
