//! A problem keeps its indices behind a pointer, and in a [`UnitCost`].

use alloc::rc::Rc;
use alloc::sync::Arc;

use super::{BitsetIndex, RankIndex};
use crate::control::Result;
use crate::problem::UnitCost;

macro_rules! forward {
    ($wrapper:ty, $this:ident => $inner:expr) => {
        impl<P: BitsetIndex> BitsetIndex for $wrapper {
            type Indexer = P::Indexer;

            fn bitset_indexer(&$this) -> Result<P::Indexer> {
                $inner.bitset_indexer()
            }
        }

        impl<P: RankIndex> RankIndex for $wrapper {
            type Indexer = P::Indexer;

            fn rank_indexer(&$this) -> Result<P::Indexer> {
                $inner.rank_indexer()
            }
        }
    };
}

forward!(&P, self => (**self));
forward!(Rc<P>, self => (**self));
forward!(Arc<P>, self => (**self));
forward!(UnitCost<P>, self => self.0);
