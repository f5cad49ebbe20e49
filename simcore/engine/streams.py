"""Random streams (wyrand). Each is derived from a key and a number, never from another stream."""

import hashlib

from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.primitives import count_bits, fold_product, nth_bit, scramble
from lfsim.simcore.native.structs import Record, record

LUCK_BITS = 32
_STEP, _MASK = 0xA0761D6478BD642F - 2**64, 0xE7037ED1A0B428DB - 2**64


@record
class Stream(Record):
    state: int


def key_of(seed: int, series: str) -> int:
    """The key of a series of games. Series with different names share no games."""
    digest = hashlib.sha256(f"{seed}/{series}".encode()).digest()
    return int.from_bytes(digest[:8], "little", signed=True)


@kernel
def start_stream(stream: Stream, key: int, number: int) -> None:
    stream.state = scramble(key + scramble(number + 1))


@kernel
def next_luck(stream: Stream) -> int:
    """LUCK_BITS random bits."""
    stream.state += _STEP
    return fold_product(stream.state, stream.state ^ _MASK) & ((1 << LUCK_BITS) - 1)


@kernel
def pick(luck: int, count: int) -> int:
    """The one of `count` things that `luck` points to."""
    return luck * count >> LUCK_BITS


def luck_for(position: int, count: int) -> int:
    """The luck that picks `position` of `count`, for a record that says what chance did."""
    return ((position << LUCK_BITS) + count - 1) // count


@kernel
def any_bit(stream: Stream, bits: int) -> int:
    return nth_bit(bits, pick(next_luck(stream), count_bits(bits)))
