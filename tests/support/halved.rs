//! A wrapper that makes IDA* run in batches.

use state_space_search::{Cost, Heuristic};

/// A heuristic that claims to prefetch. It panics unless each part of an update is called once, in order.
#[derive(Clone, Copy)]
pub struct Halved<H>(pub H);

#[derive(Clone)]
pub enum Stage<Memo> {
    Begun,
    Prefetched,
    Finished(Memo),
}

impl<S, M, C: Cost, H: Heuristic<S, M, C>> Heuristic<S, M, C> for Halved<H> {
    type Memo = Stage<H::Memo>;

    fn evaluate(&self, state: &S) -> Self::Memo {
        Stage::Finished(self.0.evaluate(state))
    }

    fn estimate(&self, memo: &Self::Memo) -> C {
        let Stage::Finished(memo) = memo else { panic!("the update is not finished") };
        self.0.estimate(memo)
    }

    fn uses_prefetch(&self) -> bool {
        true
    }

    fn begin_update(&self, parent: &Self::Memo, _: &M, _: &S) -> Self::Memo {
        assert!(matches!(parent, Stage::Finished(_)));
        Stage::Begun
    }

    fn prefetch(&self, memo: &mut Self::Memo) {
        assert!(matches!(memo, Stage::Begun));
        *memo = Stage::Prefetched;
    }

    fn finish_update(&self, memo: &mut Self::Memo, child: &S) {
        assert!(matches!(memo, Stage::Prefetched));
        *memo = self.evaluate(child);
    }
}
