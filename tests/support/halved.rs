//! A wrapper that makes IDA* run in batches.

use state_space_search::{Cost, Heuristic};

/// A heuristic that claims to prefetch. Its memo is empty until the update is finished.
#[derive(Clone, Copy)]
pub struct Halved<H>(pub H);

impl<S, M, C: Cost, H: Heuristic<S, M, C>> Heuristic<S, M, C> for Halved<H> {
    type Memo = Option<H::Memo>;

    fn evaluate(&self, state: &S) -> Self::Memo {
        Some(self.0.evaluate(state))
    }

    fn estimate(&self, memo: &Self::Memo) -> C {
        self.0.estimate(memo.as_ref().expect("the update is finished"))
    }

    fn uses_prefetch(&self) -> bool {
        true
    }

    fn begin_update(&self, _: &Self::Memo, _: &M, _: &S) -> Self::Memo {
        None
    }

    fn finish_update(&self, memo: &mut Self::Memo, child: &S) {
        *memo = Some(self.0.evaluate(child));
    }
}
