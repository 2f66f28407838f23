//! The containers against plain models, and with items whose `Clone` or `Drop` panics.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind};

use proptest::prelude::*;

use super::bits::Bits;
use super::{Block, Buffer, IdMap, SegmentedVec, Zeroed};
use crate::engine::nodes::{HashIndex, NodeMap};
use crate::{Bfs, Budget, Dijkstra, FnProblem, Limits, UnitCost};

fn unlimited() -> Budget {
    Budget::new(&Limits::new())
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_buffer_matches_a_vec(steps in prop::collection::vec((0..9u8, 0..40usize), 0..60)) {
        let (mut buffer, mut plain, mut spare, budget) = (Buffer::new(), Vec::new(), Block::default(), &mut unlimited());
        for (step, number) in steps {
            match step {
                0 => prop_assert_eq!(buffer.pop(), plain.pop()),
                1 => prop_assert!(buffer.drain().take(number).eq(core::mem::take(&mut plain).into_iter().take(number))),
                2 => {
                    buffer.extend_to(number, Rc::new(number), budget)?;
                    plain.resize(number.max(plain.len()), Rc::new(number));
                }
                3 => {
                    budget.release(buffer.bytes());
                    buffer.swap_block(&mut spare);
                    plain.clear();
                }
                _ => {
                    buffer.push(Rc::new(number), budget)?;
                    plain.push(Rc::new(number));
                }
            }
            prop_assert_eq!((&buffer[..], budget.held()), (&plain[..], buffer.bytes()));
        }
    }

    /// A segment holds 64 of these items.
    #[test]
    fn a_segmented_vec_matches_a_vec(steps in prop::collection::vec((0..3u8, 0..150u64), 0..12)) {
        let (mut store, mut first, mut end, budget) = (SegmentedVec::<[u64; 64]>::new(), 0, 0, &mut unlimited());
        for (step, count) in steps {
            if step == 0 {
                first = end.min(first + count);
                store.forget_before(first, budget, |_| 0);
            } else {
                store.push([end; 64], budget)?;
                store.extend(&Vec::from_iter(end + 1..=end + count), |&id| [id; 64], budget)?;
                end += count + 1;
            }
            prop_assert!(store.iter(store.ids()).map(|item| item[63]).eq(first..end));
            prop_assert!(store.get(first.wrapping_sub(1)).is_none() && store.get(end).is_none());
            prop_assert!(store.bytes() <= (end - first + 128) * 512 && budget.held() >= store.bytes());
        }
    }

    #[test]
    fn a_zeroed_table_is_all_zeros_after_each_reset(lens in prop::collection::vec(0..3000u64, 1..8), reuses: bool) {
        let (mut table, mut spare, budget) = (Zeroed::<u32>::default(), Block::default(), &mut unlimited());
        for len in lens {
            table.reset(len, len, budget)?;
            prop_assert!(table.len() as u64 >= len && table.iter().all(|&item| item == 0));
            prop_assert!(budget.held() == table.bytes() && (len == 0 || table.as_ptr().addr() % 64 == 0));
            table.fill(u32::MAX);
            if reuses {
                budget.release(table.bytes());
                table.swap_block(&mut spare);
            }
        }
    }

    /// Each list is one query on the same tables. The greatest bound is past that of a flat map.
    #[test]
    fn bits_and_an_id_map_match_a_map(
        queries in prop::collection::vec(prop::collection::vec(any::<u64>(), 0..40), 1..4),
        bound in prop::sample::select(&[1u64, 100, 70_000, 5_000_000][..]),
    ) {
        let (mut bits, mut ids, budget) = (Bits::default(), IdMap::default(), &mut unlimited());
        for indices in &queries {
            bits.prepare(bound, budget)?;
            ids.prepare(bound, budget)?;
            let mut plain = BTreeMap::new();
            for index in indices.iter().map(|index| index % bound) {
                bits.expect(&[index], budget)?;
                prop_assert_eq!(bits.insert(index), !plain.contains_key(&index));
                let next = plain.len() as u32;
                if *plain.entry(index).or_insert(next) == next {
                    ids.set(index, next, budget)?;
                }
            }
            for index in queries.iter().flatten().map(|index| index % bound) {
                prop_assert_eq!((ids.get(index), bits.contains(index)), (plain.get(&index).copied(), plain.contains_key(&index)));
            }
        }
    }

    /// Keys that differ only in their top bits pile up under the lattice hash.
    #[test]
    fn a_node_map_matches_a_list(keys in prop::collection::vec(0..300u32, 0..300), shift in 0..24u32) {
        let (mut map, mut plain) = (NodeMap::<u32, (), _>::new(HashIndex::default()), Vec::new());
        for key in keys.into_iter().map(|key| key << shift) {
            let known = plain.iter().position(|&other| other == key);
            prop_assert_eq!(map.find(&key), known);
            prop_assert_eq!(map.add_start(key, (), (), &mut unlimited())?, known.is_none().then_some(plain.len()));
            plain.extend(known.is_none().then_some(key));
        }
        prop_assert!(map.starts().eq(&plain));
    }
}

#[test]
fn a_segmented_vec_holds_items_of_no_size() {
    let mut store = SegmentedVec::new();
    store.extend(&[(); 200_000], |_| (), &mut unlimited()).unwrap();
    assert_eq!(store.iter(store.ids()).count(), 200_000);
}

/// The items that are alive, and the clones and drops left until one panics.
#[derive(Default)]
struct Ledger {
    alive: RefCell<BTreeSet<u64>>,
    born: Cell<u64>,
    fuse: Cell<u64>,
    has_seen_a_dead_item: Cell<bool>,
}

impl Ledger {
    fn item(&self, value: u32) -> Fragile<'_> {
        let serial = self.born.replace(self.born.get() + 1);
        self.alive.borrow_mut().insert(serial);
        Fragile { value, serial, ledger: self }
    }

    fn burn(&self, was_alive: bool) {
        self.has_seen_a_dead_item.set(self.has_seen_a_dead_item.get() || !was_alive);
        if self.fuse.replace(self.fuse.get().wrapping_sub(1)) == 0 {
            // Unlike `panic!`, this prints nothing.
            std::panic::resume_unwind(alloc::boxed::Box::new(()));
        }
    }
}

struct Fragile<'a> {
    value: u32,
    serial: u64,
    ledger: &'a Ledger,
}

impl Clone for Fragile<'_> {
    fn clone(&self) -> Self {
        let was_alive = self.ledger.alive.borrow().contains(&self.serial);
        self.ledger.burn(was_alive);
        self.ledger.item(self.value)
    }
}

impl Drop for Fragile<'_> {
    fn drop(&mut self) {
        let was_alive = self.ledger.alive.borrow_mut().remove(&self.serial);
        self.ledger.burn(was_alive);
    }
}

/// Runs `work` with a panic at every `stride`th clone or drop in turn. No item may be used or dropped after its drop,
/// and without a panic none may be left.
fn panic_at_each_step(stride: usize, work: impl Fn(&Ledger)) {
    for fuse in (0..).step_by(stride) {
        let ledger = Ledger { fuse: fuse.into(), ..Ledger::default() };
        let has_ended = catch_unwind(AssertUnwindSafe(|| work(&ledger))).is_ok();
        assert!(!ledger.has_seen_a_dead_item.get(), "after {fuse} steps");
        if has_ended {
            return assert!(fuse > 20 && ledger.alive.borrow().is_empty());
        }
    }
}

#[test]
fn no_panic_makes_a_container_drop_an_item_twice() {
    panic_at_each_step(1, |ledger| {
        let (mut buffer, budget) = (Buffer::new(), &mut unlimited());
        buffer.extend_to(12, ledger.item(0), budget).unwrap();
        buffer.drain().take(3).for_each(drop);
        buffer.extend_to(5, ledger.item(1), budget).unwrap();
        buffer.swap_block(&mut Block::default());
        buffer.push(ledger.item(2), budget).unwrap();
    });
    panic_at_each_step(1, |ledger| {
        let (mut store, budget, item) = (SegmentedVec::new(), &mut unlimited(), ledger.item(0));
        store.extend(&[(); 70], |()| (item.clone(), [0u8; 1000]), budget).unwrap();
        store.forget_before(40, budget, |_| 0);
    });
}

#[test]
fn no_panic_makes_a_search_drop_a_state_twice() {
    panic_at_each_step(7, |ledger| {
        let steps = |state: &Fragile<'_>, go: &mut dyn FnMut((), _)| {
            (1..=5).for_each(|step| go((), ledger.item((5 * state.value + step) % 200)));
        };
        let problem = FnProblem::new(steps, |state| state.value == 199);
        let by_value = crate::Hashed::by_key(|state: &Fragile<'_>| state.value);
        _ = Bfs::new(&problem).visited(by_value).solve(ledger.item(0)).unwrap();
        _ = Dijkstra::new(UnitCost(&problem)).visited(by_value).solve(ledger.item(0)).unwrap();
    });
}
