"""Work areas on the CPU, lent to one call at a time.

Freed together with a result, an area goes back to the system, and the page faults of the next call
take several times as long as its transform. GPU libraries have pools of their own.
"""

from collections import deque

from numpy import ndarray, uint8

from ._libraries import Array, libraries

# Enough for any f32 transform of a million points. Large arrays get large pages, which fault less.
LARGEST_KEPT = 64 << 20
# Threads that call at once need one each; this bounds what idle areas hold.
MOST_KEPT = 8

Area = tuple[Array, int]  # the bytes and their address
spare: deque[Area] = deque(maxlen=MOST_KEPT)


def borrow(size: int) -> Area:
    try:
        area = spare.pop()  # atomic, unlike testing for one first
        if len(area[0]) >= size:
            return area
    except IndexError:
        pass
    return libraries[ndarray].allocate((size,), uint8, None)


def give_back(area: Area) -> None:
    if len(area[0]) <= LARGEST_KEPT:
        spare.append(area)
