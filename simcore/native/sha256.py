"""SHA-256 of a short text, for compiled code, which cannot call hashlib."""

import hashlib
from math import isqrt
from typing import Annotated, Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from lfsim.simcore.native.compiling import kernel
from lfsim.simcore.native.lowering import BYTE, INT, WORD, advance, call_named, features_of
from lfsim.simcore.native.primitives import primitive
from lfsim.simcore.native.structs import U8, Record, record

_BLOCK = 64
_PRIMES = [number for number in range(2, 312) if all(number % factor for factor in range(2, number))]
# The standard's constants are the first bits after the point of the primes' square roots and cube roots.
_START = [isqrt(prime << 64) % 2**32 for prime in _PRIMES[:8]]
_ROUND_CONSTANTS = [int(prime ** (1 / 3) * 2**32) % 2**32 for prime in _PRIMES]
# For each word of the state: the vector and the lane in which x86 keeps it.
_LANES = ((0, 3), (0, 2), (1, 3), (1, 2), (0, 1), (0, 0), (1, 1), (1, 0))


@record
class Text(Record):
    """Of at most 119 letters, since the padding needs the rest. Those after `length` are 0."""

    letters: Annotated[list[U8], 2 * _BLOCK]
    length: int


def packed(word: str) -> int:
    """At most seven letters as one number, for `add_word`."""
    return int.from_bytes(word.encode(), "little")


@kernel
def add_word(text: Text, word: int) -> None:
    while word:
        text.letters[text.length] = word & 255
        text.length += 1
        word >>= 8


@kernel
def add_number(text: Text, number: int) -> None:
    digits, limit = 1, 10
    while number >= limit:
        digits, limit = digits + 1, 10 * limit
    text.length += digits
    for place in range(1, digits + 1):
        text.letters[text.length - place] = 48 + number % 10
        number //= 10


def _compressed_plainly(builder: Any, state: list[Any], block: Any) -> list[Any]:
    def mixed(word: Any, *turns: int, shift: int = 0) -> Any:
        result = builder.lshr(word, INT(shift)) if shift else INT(0)
        for turn in turns:
            result = builder.xor(result, call_named(builder, "llvm.fshr.i32", INT, word, word, INT(turn)))
        return result

    def summed(first: Any, *others: Any) -> Any:
        return builder.add(first, summed(*others)) if others else first

    places = (builder.bitcast(advance(builder, block, 4 * at), INT.as_pointer()) for at in range(16))
    words = [builder.bswap(builder.load(place, align=1)) for place in places]
    a, b, c, d, e, f, g, h = state
    for at, constant in enumerate(_ROUND_CONSTANTS):
        if at >= 16:
            words.append(
                summed(words[-16], mixed(words[-15], 7, 18, shift=3), words[-7], mixed(words[-2], 17, 19, shift=10))
            )
        choice = builder.xor(g, builder.and_(e, builder.xor(f, g)))
        majority = builder.xor(b, builder.and_(builder.xor(a, b), builder.xor(b, c)))
        step = summed(mixed(e, 6, 11, 25), choice, h, INT(constant), words[at])
        a, b, c, d, e, f, g, h = summed(step, mixed(a, 2, 13, 22), majority), a, b, c, builder.add(d, step), e, f, g
    return list(map(builder.add, state, (a, b, c, d, e, f, g, h)))


def _compressed_by_x86(builder: Any, state: list[Any], block: Any) -> list[Any]:
    """The same by the SHA extensions, which hold the state as two vectors and take two rounds at a time."""
    four = ir.VectorType(INT, 4)

    def sha(name: str, *args: Any) -> Any:
        return call_named(builder, f"llvm.x86.sha256{name}", four, *args)

    def lanes_from(low: Any, high: Any, first: int) -> Any:
        return builder.shuffle_vector(low, high, four(list(range(first, first + 4))))

    places = (builder.bitcast(advance(builder, block, 16 * at), four.as_pointer()) for at in range(4))
    words = [call_named(builder, "llvm.bswap.v4i32", four, builder.load(place, align=1)) for place in places]
    halves = [four(None), four(None)]
    for word, (half, lane) in zip(state, _LANES, strict=True):
        halves[half] = builder.insert_element(halves[half], word, INT(lane))
    for at in range(16):
        if at >= 4:
            partial = builder.add(sha("msg1", words[-4], words[-3]), lanes_from(words[-2], words[-1], 1))
            words.append(sha("msg2", partial, words[-1]))
        added = builder.add(words[at], four(_ROUND_CONSTANTS[4 * at : 4 * at + 4]))
        for pair in (added, lanes_from(added, added, 2)):
            halves = [sha("rnds2", halves[1], halves[0], pair), halves[0]]
    mixed = (builder.extract_element(halves[half], INT(lane)) for half, lane in _LANES)
    return list(map(builder.add, state, mixed))


def _emit_hash(context: Any, builder: Any, signature: Any, letters: Any, length: Any) -> Any:
    builder.store(BYTE(0x80), advance(builder, letters, length))
    blocks = builder.udiv(builder.add(length, WORD(_BLOCK + 8)), WORD(_BLOCK))
    end = advance(builder, letters, builder.sub(builder.mul(blocks, WORD(_BLOCK)), WORD(4)))
    bits = builder.bswap(builder.trunc(builder.mul(length, WORD(8)), INT))
    builder.store(bits, builder.bitcast(end, INT.as_pointer()), align=1)
    state = [cgutils.alloca_once_value(builder, INT(word)) for word in _START]
    compressed = _compressed_by_x86 if "+sha" in features_of(context) else _compressed_plainly
    with cgutils.for_range(builder, blocks) as loop:
        block = advance(builder, letters, builder.mul(loop.index, WORD(_BLOCK)))
        for place, word in zip(state, compressed(builder, list(map(builder.load, state)), block), strict=True):
            builder.store(word, place)
    low, high = (builder.zext(builder.bswap(builder.load(place)), ir.IntType(64)) for place in state[:2])
    return builder.or_(low, builder.shl(high, WORD(32)))


@primitive(types.int64, _emit_hash)
def hash_of_letters(letters: list[int], length: int) -> int:
    """The first eight bytes of the hash of a `Text`, which is spoilt by it."""
    return int.from_bytes(hashlib.sha256(bytes(letters[:length])).digest()[:8], "little", signed=True)
