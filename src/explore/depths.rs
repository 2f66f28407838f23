//! A depth for each slot, in as few bytes as will do. These bytes are also the body of a table file.

use crate::control::{Budget, Result};
use crate::memory::Zeroed;
use crate::memory::bits::IndexWord;
use crate::memory::cpu::prefetch;

const PAGE: usize = 4096;

/// A slot holds its depth plus 1, and 0 if it has none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Encoding {
    /// A little-endian number of this many bytes.
    Exact(u8),
    /// The depth modulo 3, in two bits. For each 64 slots come eight bytes of their low bits and
    /// eight of their high bits, so that a layer is written a word at a time.
    Residues,
}

impl Encoding {
    pub fn bytes(self, slots: u64) -> u64 {
        match self {
            Self::Exact(width) => slots.saturating_mul(width.into()),
            Self::Residues => slots.div_ceil(64) * 16,
        }
    }
}

#[derive(Debug)]
pub(super) struct Depths {
    pub encoding: Encoding,
    pub slots: u64,
    pub bytes: Zeroed<u8>,
    /// The slots that have a depth, while the table is built.
    entered: u64,
}

impl Depths {
    pub fn new(slots: u64, encoding: Encoding, budget: &mut Budget) -> Result<Self> {
        Ok(Self {
            encoding,
            slots,
            entered: 0,
            bytes: Zeroed::dense(encoding.bytes(slots), budget)?,
        })
    }

    /// The depth of `slot`, or its residue.
    #[inline(always)]
    pub fn get(&self, slot: u64) -> Option<u64> {
        if slot >= self.slots {
            return None;
        }
        // The place of a slot's bytes fits a `usize`. On 32-bit targets the slot itself may not.
        let code = match self.encoding {
            Encoding::Residues => self.residue(slot),
            Encoding::Exact(1) => self.bytes[slot as usize].into(),
            Encoding::Exact(width) => self.wide(slot as usize, width.into()),
        };
        code.checked_sub(1)
    }

    /// The two bits of `slot` under [`Encoding::Residues`], or 0 if there is no such slot.
    #[inline(always)]
    pub fn residue(&self, slot: u64) -> u64 {
        let pairs = self.bytes.as_chunks::<8>().0.as_chunks::<2>().0;
        let pair = usize::try_from(slot / 64).ok().and_then(|at| pairs.get(at));
        let Some([low, high]) = pair else { return 0 };
        let bit = |plane: &[u8; 8]| u64::from_le_bytes(*plane) >> (slot % 64) & 1;
        bit(low) + 2 * bit(high)
    }

    #[inline(always)]
    pub fn prefetch(&self, slot: u64) {
        let at = match self.encoding {
            Encoding::Residues => slot / 64 * 16,
            Encoding::Exact(width) => slot.wrapping_mul(width.into()),
        };
        prefetch(self.bytes.as_ptr().wrapping_add(at as usize));
    }

    #[inline(never)]
    fn wide(&self, at: usize, width: usize) -> u64 {
        self.bytes[at * width..][..width].iter().rfold(0, |code, &byte| code << 8 | u64::from(byte))
    }

    /// Widens the slots if `depth` would not fit. Call it before the layer at that depth is entered.
    pub fn prepare_layer(&mut self, depth: u64, budget: &mut Budget) -> Result<()> {
        self.bytes.note_writes(budget.stats.stored - self.entered, budget)?;
        self.entered = budget.stats.stored;
        let Encoding::Exact(width @ ..8) = self.encoding else { return Ok(()) };
        if (depth + 1) >> (8 * width) != 0 {
            let (mut wider, width) =
                (Self::new(self.slots, Encoding::Exact(width * 2), budget)?, usize::from(width));
            wider.bytes.note_writes(self.entered, budget)?;
            wider.entered = self.entered;
            // Empty pages are passed over, so that they take no memory in the wider table either.
            for (from, to) in self.bytes.chunks(PAGE).zip(wider.bytes.chunks_mut(PAGE * 2)) {
                budget.tick()?;
                if from.iter().fold(0, |all, byte| all | byte) != 0 {
                    let slots = from.chunks(width).zip(to.chunks_mut(width * 2));
                    slots.for_each(|(from, to)| to[..width].copy_from_slice(from));
                }
            }
            core::mem::replace(self, wider).bytes.free(budget);
        }
        Ok(())
    }

    /// Slots that are out of range are passed over. The indices lie within one aligned word.
    #[inline]
    pub fn set(&mut self, word: IndexWord, depth: u64) {
        match self.encoding {
            Encoding::Exact(width) => {
                for slot in word.indices().filter(|&slot| slot < self.slots) {
                    match width.into() {
                        1 => self.bytes[slot as usize] = depth as u8 + 1,
                        width => self.bytes[slot as usize * width..][..width]
                            .copy_from_slice(&(depth + 1).to_le_bytes()[..width]),
                    }
                }
            }
            Encoding::Residues => {
                let (planes, code) = (self.bytes.as_chunks_mut::<8>().0, depth % 3 + 1);
                for (plane, bytes) in
                    planes.iter_mut().skip((word.first / 64 * 2) as usize).take(2).enumerate()
                {
                    let bits = (word.bits << (word.first % 64)) * (code >> plane & 1);
                    *bytes = (u64::from_le_bytes(*bytes) | bits).to_le_bytes();
                }
            }
        }
    }
}
