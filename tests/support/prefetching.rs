//! A wrapper that makes IDA* run in batches.

use state_space_search::{Cost, Heuristic};

/// A heuristic that claims one look-up. Its note counts the calls, and it panics unless each comes once, in order.
#[derive(Clone, Copy)]
pub struct Prefetching<H>(pub H);

impl<S, M, C: Cost, H: Heuristic<S, M, C>> Heuristic<S, M, C> for Prefetching<H> {
    type Memo = H::Memo;

    fn evaluate(&self, state: &S) -> H::Memo {
        self.0.evaluate(state)
    }

    fn estimate(&self, memo: &H::Memo) -> C {
        self.0.estimate(memo)
    }

    fn look_ups(&self) -> usize {
        1
    }

    fn locate(&self, look_up: usize, _: &H::Memo, _: &M, _: &S) -> u64 {
        assert_eq!(look_up, 0);
        1
    }

    fn prefetch(&self, look_up: usize, note: &mut u64) {
        assert_eq!((look_up, std::mem::replace(note, 2)), (0, 1));
    }

    fn read(&self, look_up: usize, note: &mut u64, child: &S) -> Option<C> {
        assert_eq!((look_up, std::mem::replace(note, 3)), (0, 2));
        Some(self.estimate(&self.evaluate(child)))
    }

    fn update_from(&self, notes: &[u64], _: &H::Memo, _: &M, child: &S) -> H::Memo {
        assert_eq!(notes, [3]);
        self.evaluate(child)
    }
}
