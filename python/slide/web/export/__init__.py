"""A puzzle or a pack as one HTML file: the page's player, with a backend that needs no server."""
