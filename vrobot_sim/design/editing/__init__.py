"""Changes a design file as little as it can. `edit` is the way in."""
