//! Rank and unrank are inverse bijections, in the documented order.

use proptest::prelude::*;
use state_space_search::ErrorKind;
use state_space_search::rank::{Combinations, MixedRadix, PackedPermutations, Permutations};

use crate::support::seeded;

/// Every list of digits below the radices, in lexicographic order.
fn lists(radices: &[u64]) -> Vec<Vec<u64>> {
    let longer = |lists: Vec<Vec<u64>>, &radix: &u64| {
        lists
            .iter()
            .flat_map(|list| (0..radix).map(|digit| [&list[..], &[digit]].concat()))
            .collect()
    };
    radices.iter().fold(vec![Vec::new()], longer)
}

fn pack(order: &[u8]) -> u64 {
    order.iter().rfold(0, |word, &item| word << 4 | u64::from(item))
}

#[test]
fn permutations_are_numbered_as_a_filtered_listing_is() {
    for (items, len) in (0..=6).flat_map(|items| (0..=items).map(move |len| (items, len))) {
        let (orders, mut next) = (Permutations::partial(items, len).unwrap(), 0);
        for list in lists(&vec![items as u64 + 1; len]) {
            let order: Vec<u8> = list.iter().map(|&item| item as u8).collect();
            let is_valid = (0..len)
                .all(|at| usize::from(order[at]) < items && !order[..at].contains(&order[at]));
            assert_eq!(orders.rank(&order), is_valid.then_some(next));
            assert!(!is_valid || orders.unrank(next).unwrap().eq(order));
            next += u64::from(is_valid);
        }
        assert!(orders.count() == next && orders.unrank(next).is_none());
    }
}

#[test]
fn combinations_are_numbered_as_their_masks_ascend() {
    for chosen in 0..=10 {
        let (sets, masks, mut next) =
            (Combinations::new(10, chosen).unwrap(), (0..1 << 12).collect::<Vec<u64>>(), 0);
        let mut batched = vec![0; masks.len()];
        sets.rank_all(&masks, &mut batched);
        for (mask, batched) in masks.into_iter().zip(batched) {
            let rank = (mask < 1 << 10 && mask.count_ones() as usize == chosen).then_some(next);
            assert_eq!((sets.rank(mask), batched), (rank, rank.unwrap_or(u64::MAX)));
            assert!(rank.is_none() || sets.unrank(next) == Some(mask));
            next += u64::from(rank.is_some());
        }
        assert_eq!((sets.count(), sets.unrank(next)), (next, None));
    }
}

#[test]
fn mixed_radix_counts_like_an_odometer() {
    let digits = MixedRadix::new([3, 1, 4, 2]).unwrap();
    for (rank, list) in (0..).zip(lists(&[3, 1, 4, 2])) {
        assert_eq!(digits.rank(&list), Some(rank));
        assert!(digits.unrank(rank).unwrap().eq(list));
    }
    assert!(digits.count() == 24 && digits.unrank(24).is_none());
    assert_eq!([digits.rank(&[0, 1, 0, 0]), digits.rank(&[0])], [None; 2]);
}

#[test]
fn counts_beyond_u64_are_errors() {
    assert_eq!(Permutations::new(20).unwrap().count(), 2_432_902_008_176_640_000);
    assert_eq!(Combinations::new(64, 32).unwrap().count(), 1_832_624_140_942_590_534);
    for error in [
        Permutations::new(21).unwrap_err(),
        Permutations::new(25).unwrap_err(),
        MixedRadix::new([1 << 32; 2]).unwrap_err(),
    ] {
        assert_eq!(error.kind(), ErrorKind::TooLarge);
    }
    assert!(Permutations::partial(3, 4).is_err() && PackedPermutations::new(17).is_err());
    assert!(Combinations::new(65, 1).is_err() && MixedRadix::new([0]).is_err());
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn packed_ranks_are_the_plain_ones(items in 0..=16usize, left_out in 0..=16usize, picks in prop::collection::vec(any::<u64>(), 0..20)) {
        let len = items - left_out % (items + 1);
        let (plain, packed) = (Permutations::partial(items, len)?, PackedPermutations::partial(items, len)?);
        let ranks: Vec<u64> = picks.iter().map(|pick| pick % plain.count()).chain([plain.count() - 1]).collect();
        let mut words = Vec::new();
        for &rank in &ranks {
            let mut order: Vec<u8> = plain.unrank(rank).unwrap().collect();
            order.extend((0..items as u8).filter(|item| !order.contains(item)).collect::<Vec<_>>());
            prop_assert_eq!((packed.unrank(rank), packed.rank(pack(&order))), (Some(pack(&order)), rank));
            words.push(pack(&order));
        }
        let mut indices = vec![3; words.len()];
        packed.append_ranks(&words, &mut indices);
        prop_assert_eq!(indices, ranks.iter().map(|rank| 3 * plain.count() + rank).collect::<Vec<_>>());
    }

    #[test]
    fn large_ranks_come_back(pick: u64, set: u64) {
        let orders = Permutations::new(20)?;
        let rank = pick % orders.count();
        prop_assert_eq!(orders.rank(&orders.unrank(rank).unwrap().collect::<Vec<_>>()), Some(rank));
        let sets = Combinations::new(64, set.count_ones() as usize)?;
        prop_assert_eq!(sets.rank(set).and_then(|rank| sets.unrank(rank)), Some(set));
    }
}
