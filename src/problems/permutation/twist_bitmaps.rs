//! Moving all the orientations of one order of the pieces at once.
//!
//! With orientations listed by piece, a move adds the same twists to every position of an order. In a
//! bitmap of those positions that rotates each digit of the index. The digits within a 32-bit unit rotate
//! by shifts, and those that choose the unit by a table.

use alloc::vec::Vec;
use core::array::from_fn;

use super::index::Digit;

const UNIT_BITS: u64 = 32;

/// The table has the square of this many bytes.
const MAX_UNITS: usize = 128;

/// No [`block_len`](TwistBitmaps::block_len) is greater.
pub(super) const MAX_BLOCK_LEN: u32 = UNIT_BITS as u32 * MAX_UNITS as u32;

/// With fewer positions a block, it is quicker to move them one by one.
const MIN_POSITIONS: u64 = 16;

#[derive(Clone)]
pub(super) struct TwistBitmaps {
    /// The digits within a unit.
    low: Vec<LowDigit>,
    units: usize,
    /// For each two units, the unit whose digits are the sums of theirs.
    sums: Vec<u8>,
    /// The same for two bits of a unit.
    low_sums: [[u8; UNIT_BITS as usize]; UNIT_BITS as usize],
}

#[derive(Clone)]
struct LowDigit {
    digit: Digit,
    /// By twist: the bits whose digit stays below the radix when that is added, and the others.
    masks: Vec<[u32; 2]>,
}

impl TwistBitmaps {
    /// Gives weights to the first few of `digits`, unless it has no use for them.
    pub fn new(digits: &mut [&mut Digit]) -> Option<Self> {
        let fitting = |digits: &[&mut Digit], most: u64| {
            let products = digits.iter().scan(1, |product, digit| {
                *product *= digit.radix;
                Some(*product)
            });
            (1..).zip(products).take_while(|&(_, product)| product <= most).last().unwrap_or((0, 1))
        };
        let (low_digits, bits) = fitting(digits, UNIT_BITS);
        let (low, rest) = digits.split_at_mut(low_digits);
        let (high_digits, units) = fitting(rest, MAX_UNITS as u64);
        if bits * units < MIN_POSITIONS {
            return None;
        }
        let high = &mut rest[..high_digits];
        weigh(low, 1, UNIT_BITS);
        weigh(high, UNIT_BITS, units.next_multiple_of(2) * UNIT_BITS);
        let unit_sum = |a, b| (digit_sum(high, a * UNIT_BITS, b * UNIT_BITS) / UNIT_BITS) as u8;
        let sums = (0..units * units).map(|pair| unit_sum(pair / units, pair % units)).collect();
        let low_sums = from_fn(|a| from_fn(|b| digit_sum(low, a as u64, b as u64) as u8));
        let low_digit = |digit: &&mut Digit| {
            let masks = |twist| {
                let stays = (0..bits)
                    .filter(|&bit| digit.of(bit) + twist < digit.radix)
                    .map(|bit| 1 << bit)
                    .sum::<u32>();
                [stays, !stays & u32::MAX >> (UNIT_BITS - bits)]
            };
            LowDigit { digit: **digit, masks: (0..digit.radix).map(masks).collect() }
        };
        Some(Self {
            low: low.iter().map(low_digit).collect(),
            units: units as usize,
            sums,
            low_sums,
        })
    }

    /// The indices of a block, which is whole words.
    pub fn block_len(&self) -> u64 {
        self.units.next_multiple_of(2) as u64 * UNIT_BITS
    }

    /// The index in a block whose digits are the sums of those of `a` and `b`.
    #[inline(always)]
    pub fn sum(&self, a: u32, b: u32) -> u32 {
        let (a, b, bits) = (a as usize, b as usize, UNIT_BITS as usize);
        u32::from(self.sums[a / bits * self.units + b / bits]) * bits as u32
            + u32::from(self.low_sums[a % bits][b % bits])
    }

    /// Sets each bit of `target` whose index, with the digits of `twists` added, is set in `source`.
    #[inline(always)]
    pub fn pull(&self, source: &[u64], twists: u64, target: &mut [u64]) {
        if twists == 0 {
            return target.iter_mut().zip(source).for_each(|(target, word)| *target |= word);
        }
        let mut buffer = [0; MAX_UNITS];
        let units = &mut buffer[..self.units];
        for (unit, &from) in
            units.iter_mut().zip(&self.sums[(twists / UNIT_BITS) as usize * self.units..])
        {
            *unit = (source[usize::from(from / 2)] >> (from % 2 * 32)) as u32;
        }
        for LowDigit { digit, masks } in &self.low {
            let twist = digit.of(twists);
            if twist > 0 {
                let [stays, wraps] = masks[twist as usize];
                let (down, up) = (twist * digit.weight, (digit.radix - twist) * digit.weight);
                units
                    .iter_mut()
                    .for_each(|unit| *unit = *unit >> down & stays | *unit << up & wraps);
            }
        }
        for (target, &[low, high]) in target.iter_mut().zip(buffer.as_chunks().0) {
            *target |= u64::from(low) | u64::from(high) << 32;
        }
    }
}

/// Adds `a` and `b` in `digits`, with no carry.
fn digit_sum(digits: &[&mut Digit], a: u64, b: u64) -> u64 {
    digits.iter().map(|digit| (digit.of(a) + digit.of(b)) % digit.radix * digit.weight).sum()
}

/// Makes `digits` a number whose last digit counts `weight`, and that repeats after `period`.
fn weigh(digits: &mut [&mut Digit], mut weight: u64, period: u64) {
    for digit in digits {
        (digit.weight, digit.period) = (weight, Some(period));
        weight *= digit.radix;
    }
}
