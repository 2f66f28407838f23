//! Bit tricks on lists of up to 16 numbers below 16, packed from the lowest nibble of a `u64`.

use super::board::parity;

const ONES: u64 = 0x1111_1111_1111_1111;

#[inline(always)]
pub fn nibbles(word: u64, len: usize) -> impl Iterator<Item = u8> {
    (0..len).map(move |at| (word >> (4 * at)) as u8 & 15)
}

/// A mask of the nibbles before place `at`, which is below 16.
#[inline(always)]
const fn before(at: usize) -> u64 {
    (1 << (4 * at)) - 1
}

/// The nibbles of `word` as digits in `base`, at most 16. Neighbouring fields are joined in pairs,
/// all at once, and each sum fits the doubled field because the digits are below the base.
#[inline(always)]
pub fn nibbles_in_base(mut word: u64, mut base: u64) -> u64 {
    for bits in [4, 8, 16, 32] {
        let even_fields = u64::MAX / ((1 << bits) + 1);
        word = (word & even_fields).wrapping_add((word >> bits & even_fields).wrapping_mul(base));
        base = base.wrapping_mul(base);
    }
    word
}

/// The tiles without the blank, each less 1, and the cell of the blank. Nibbles past the board end
/// up as rubbish. There is no bit scan, so that a vector unit can do several boards at once.
#[inline(always)]
pub fn split(word: u64) -> (u64, u64) {
    // As in `Packing::blank`, the lowest bit of `zeros` is the top bit of the blank's nibble.
    let zeros = word.wrapping_sub(ONES) & !word & ONES << 3;
    let before = (zeros ^ zeros.wrapping_sub(1)) >> 4;
    // The product adds up the nibbles, here a 1 for each cell before the blank, in the top one.
    let blank = (before & ONES).wrapping_mul(ONES) >> 60;
    ((word & before | word >> 4 & !before).wrapping_sub(ONES), blank)
}

/// The inverse of [`split`], for a board of this many tiles.
#[inline(always)]
pub fn join(order: u64, tiles: usize, blank: usize) -> u64 {
    let order = order + (ONES & before(tiles));
    order & before(blank) | (order & !before(blank)) << 4
}

/// The order of `len` items, with the last two swapped if its parity is not the one wanted. XOR with
/// their difference swaps them.
#[inline(always)]
pub fn with_parity(order: u64, len: usize, wanted: usize) -> u64 {
    let last_two = order >> (4 * (len - 2));
    let difference = (last_two ^ last_two >> 4) & 15;
    order ^ (difference * 0x11 * (parity(nibbles(order, len)) ^ wanted) as u64) << (4 * (len - 2))
}

/// The items of a tail, and the half ranks that share everything before it.
pub const TAIL: usize = 6;
pub const TAIL_RANKS: u64 = 360;

/// By parity and half rank, an order of six items, each times four so that it is a shift.
static TAILS: [[[u8; TAIL]; TAIL_RANKS as usize]; 2] = {
    let mut tails = [[[0; TAIL]; TAIL_RANKS as usize]; 2];
    let mut rank = 0;
    while rank < 2 * TAIL_RANKS as usize {
        let (mut order, mut unused, mut weight, mut inversions, mut at) =
            ([0; TAIL], 0x54_3210, 720, 0, 0);
        while at < TAIL {
            weight /= TAIL - at;
            let digit = rank / weight % (TAIL - at);
            order[at] = (unused >> (4 * digit) & 15) as u8 * 4;
            unused = unused & before(digit) | unused >> 4 & !before(digit);
            (inversions, at) = (inversions + digit, at + 1);
        }
        tails[inversions % 2][rank / 2] = order;
        rank += 1;
    }
    tails
};

/// `order`, whose last six of `len` items ascend, with those put in the order of this half rank and
/// parity.
#[inline(always)]
pub fn with_tail(order: u64, len: usize, rank: u64, parity: usize) -> u64 {
    let sorted = order >> (4 * (len - TAIL));
    let shifts = &TAILS[parity % 2][rank as usize];
    let tail = shifts.iter().rfold(0, |tail, shift| tail << 4 | sorted >> shift & 15);
    order ^ (sorted ^ tail) << (4 * (len - TAIL))
}

/// The list with the item at place `from` taken out and put back in at place `to`.
#[inline]
pub fn move_item(order: u64, from: usize, to: usize) -> u64 {
    let (item, rest) =
        (order >> (4 * from) & 15, order & before(from) | order >> 4 & !before(from));
    rest & before(to) | item << (4 * to) | (rest & !before(to)) << 4
}

#[cfg(test)]
mod tests {
    use super::*;
    use alloc::vec::Vec;
    use proptest::prelude::*;

    fn pack(items: &[u8]) -> u64 {
        items.iter().rfold(0, |word, &item| word << 4 | u64::from(item))
    }

    fn orders() -> impl Strategy<Value = Vec<u8>> {
        (2..=15u8).prop_flat_map(|len| Just((0..len).collect::<Vec<_>>()).prop_shuffle())
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn nibbles_are_read_as_digits(base in 2..=16u64, raw: [u8; 15]) {
            let digits = raw.map(|digit| u64::from(digit) % base);
            let value = |base: u64| digits.iter().fold(0, |value, digit| value * base + digit);
            prop_assert_eq!(nibbles_in_base(value(16), base), value(base));
        }

        #[test]
        fn the_blank_is_put_in_and_taken_out(order in orders(), blank in 0..16usize) {
            let (len, blank) = (order.len(), blank % (order.len() + 1));
            let mut tiles: Vec<u8> = order.iter().map(|item| item + 1).collect();
            tiles.insert(blank, 0);
            prop_assert_eq!(join(pack(&order), len, blank), pack(&tiles));
            let (without, cell) = split(pack(&tiles));
            prop_assert_eq!((nibbles(without, len).collect::<Vec<_>>(), cell), (order, blank as u64));
        }

        #[test]
        fn the_last_two_settle_the_parity(mut order in orders(), wanted in 0..2usize) {
            let (len, packed) = (order.len(), pack(&order));
            let inversions: usize = (0..len).map(|at| order[at..].iter().filter(|&&item| item < order[at]).count()).sum();
            if inversions % 2 != wanted {
                order.swap(len - 2, len - 1);
            }
            prop_assert_eq!(with_parity(packed, len, wanted), pack(&order));
        }

        #[test]
        fn a_tail_is_the_end_of_a_whole_unranking(rank in 0..20_160u64, wanted in 0..2usize) {
            let orders = crate::rank::PackedPermutations::partial(8, 6)?;
            let sorted = orders.unrank(rank - rank % TAIL_RANKS).unwrap();
            let tailed = with_tail(sorted, 8, rank % TAIL_RANKS, wanted ^ parity(nibbles(sorted, 8)));
            prop_assert_eq!(tailed, with_parity(orders.unrank(rank).unwrap(), 8, wanted));
        }

        #[test]
        fn an_item_moves_as_in_a_vec(mut order in orders(), from in 0..15usize, to in 0..15usize) {
            let (from, to, packed) = (from % order.len(), to % order.len(), pack(&order));
            let item = order.remove(from);
            order.insert(to, item);
            prop_assert_eq!(move_item(packed, from, to), pack(&order));
        }
    }
}
