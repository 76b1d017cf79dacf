"""Reads pictures out of a page."""

import numpy

from tests.kernels import decode


def shown_by(locator):
    """The pixels of an <img> or a <canvas>."""
    address = locator.evaluate("element => element.src ?? element.toDataURL()")
    return decode(address.split(",", 1)[1]).convert("RGBA")


def agreement(one, other, levels=3):
    """The share of pixels that are within so many levels in every channel."""
    one, other = (
        numpy.asarray(picture.convert("RGBA") if hasattr(picture, "convert") else picture, int)
        for picture in (one, other)
    )
    return (abs(one - other).reshape(-1, 4).max(axis=1) <= levels).mean()
