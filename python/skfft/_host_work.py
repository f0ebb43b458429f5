"""Work areas on the CPU, lent to one call at a time.

Freed together with a result, an area goes back to the system, and the page faults of the next call
take several times as long as its transform. GPU libraries have pools of their own.
"""

from collections import deque

from numpy import empty, uint8

from ._libraries import Array
from ._native import address_of

# Enough for any f32 transform of a million points. Large arrays get large pages, which fault less.
LARGEST_KEPT = 64 << 20
# Threads that call at once need one each; this bounds what idle areas hold.
MOST_KEPT = 8

Area = tuple[int, int, Array]  # its address, its size and the array that owns it
spare: deque[Area] = deque(maxlen=MOST_KEPT)


def borrow(size: int) -> Area:
    try:
        area = spare.pop()  # atomic, unlike testing for one first
        if area[1] >= size:
            return area
    except IndexError:
        pass
    array = empty(size, uint8)
    return address_of(array), size, array


def give_back(area: Area) -> None:
    if area[1] <= LARGEST_KEPT:
        spare.append(area)
