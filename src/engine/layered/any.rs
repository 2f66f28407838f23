//! Whole layers, one after another, from the engine that suits the strategy.

use super::bitmaps::Bitmaps;
use super::two_bit::TwoBit;
use crate::control::{Budget, Observer, Result, Stop};
use crate::engine::layered::{Paths, Progress, Sweep, Team};
use crate::memory::bits::IndexWord;
use crate::problem::{Direction, SearchProblem};
use crate::visited::{BitmapMoves, Indexer, VisitedSet, check_covered};

#[allow(
    clippy::large_enum_variant,
    reason = "there is one a census, and a box could not fail gently"
)]
enum Engine {
    /// The sweep itself.
    Lists,
    TwoBit(TwoBit),
    Bitmaps(Bitmaps),
}

/// A breadth-first search with no goal, which stands at a finished layer.
pub(crate) struct Wave<P: SearchProblem, T, D> {
    /// Holds the team for every engine.
    sweep: Sweep<P, T, D>,
    engine: Engine,
    /// The size of the current layer.
    pub len: u64,
}

impl<P: SearchProblem, T: Team<P>, D: Direction<P>> Wave<P, T, D> {
    /// A wave whose layer 0 is `starts`.
    pub fn new(
        problem: &P,
        team: T,
        starts: impl Iterator<Item = Result<P::State>>,
        budget: &mut Budget,
    ) -> Result<Self> {
        let (mut sweep, mut starts) = (Sweep::new(team, Paths::Unneeded), starts.peekable());
        let (set, stored) = (sweep.team.set(), budget.stats.stored);
        let mut engine = match (set.indexer(), starts.peek()) {
            (Some(indexer), Some(Ok(start)))
                if indexer.covers(start)
                    && set.token(start).is_ok_and(|index| indexer.unindex(index).is_some()) =>
            {
                match bitmap_moves::<P, D>(problem, set) {
                    Some(moves) => Engine::Bitmaps(Bitmaps::new(
                        indexer.bound(),
                        moves,
                        problem.is_reversible(),
                        budget,
                    )?),
                    None => Engine::TwoBit(TwoBit::new(indexer.bound(), budget)?),
                }
            }
            _ => Engine::Lists,
        };
        let mut seed = |insert: &mut dyn FnMut(u64, &mut Budget) -> Result<bool>| {
            starts.try_for_each(|start| {
                let start = start?;
                budget.tick().and_then(|()| check_covered(set, &start))?;
                let is_new = insert(set.token(&start)?, budget)?;
                budget.accept(is_new.into())
            })
        };
        match &mut engine {
            Engine::TwoBit(bits) => seed(&mut |index, _| Ok(bits.insert(index, false)))?,
            Engine::Bitmaps(bitmaps) => seed(&mut |index, budget| bitmaps.insert(index, budget))?,
            Engine::Lists => _ = sweep.seed(problem, starts, &mut |_| false, budget)?,
        }
        engine.next_layer();
        Ok(Self { sweep, engine, len: budget.stats.stored - stored })
    }

    /// Goes on to the next layer. If there is none, or on an error, the current one stays.
    pub fn advance(
        &mut self,
        problem: &P,
        budget: &mut Budget,
        watch: Observer<'_>,
    ) -> Result<bool> {
        let is_too_deep = budget.is_too_deep(budget.stats.depth + 1);
        let (team, enough) = (&self.sweep.team, if is_too_deep { 0 } else { budget.states_left() });
        let len = match (&mut self.engine, bitmap_moves::<P, D>(problem, team.set())) {
            (Engine::TwoBit(bits), _) => {
                bits.expand::<P, D>(problem, team, enough, budget, watch)?
            }
            (Engine::Bitmaps(bitmaps), Some(moves)) => {
                let len = bitmaps.expand(problem, team, moves, enough, budget, watch)?;
                budget.stats.expanded += self.len;
                len
            }
            _ => return self.advance_lists(problem, budget, watch),
        };
        if len == 0 {
            return Ok(false);
        } else if is_too_deep {
            return Err(Stop::Depth.into());
        }
        budget.accept(len)?;
        (self.len, budget.stats.depth) = (len, budget.stats.depth + 1);
        self.engine.next_layer();
        watch(&budget.stats);
        Ok(true)
    }

    fn advance_lists(
        &mut self,
        problem: &P,
        budget: &mut Budget,
        watch: Observer<'_>,
    ) -> Result<bool> {
        loop {
            match self.sweep.advance(problem, u64::MAX, &mut |_| false, budget)? {
                Progress::Partway | Progress::Goal(_) => budget.notify(watch),
                Progress::Exhausted => return Ok(false),
                Progress::Layer => break,
            }
        }
        self.len = self.sweep.layer().end - self.sweep.layer().start;
        watch(&budget.stats);
        Ok(true)
    }

    /// The current layer, if the engine keeps lists.
    pub fn listed(&self) -> impl Iterator<Item = &P::State> {
        self.sweep.states().iter(self.sweep.layer())
    }

    /// The current layer, if the engine keeps bits.
    pub fn stretches(&self) -> impl Iterator<Item = IndexWord> {
        let (bits, bitmaps) = match &self.engine {
            Engine::Lists => (None, None),
            Engine::TwoBit(bits) => (Some(bits.layer()), None),
            Engine::Bitmaps(bitmaps) => (None, Some(bitmaps.layer())),
        };
        bits.into_iter().flatten().chain(bitmaps.into_iter().flatten())
    }

    pub fn states(&self) -> impl Iterator<Item = P::State> {
        let indexer = self.sweep.team.set().indexer();
        let unindexed = self
            .stretches()
            .flat_map(IndexWord::indices)
            .filter_map(move |index| indexer?.unindex(index));
        self.listed().cloned().chain(unindexed)
    }
}

impl Engine {
    fn next_layer(&mut self) {
        match self {
            Self::Lists => {}
            Self::TwoBit(bits) => bits.next_layer(),
            Self::Bitmaps(bitmaps) => bitmaps.next_layer(),
        }
    }
}

/// The hook gives successors, so it serves a backward wave only where those are the predecessors.
fn bitmap_moves<'a, P: SearchProblem<State: 'a>, D: Direction<P>>(
    problem: &P,
    set: &'a impl VisitedSet<P::State>,
) -> Option<&'a dyn BitmapMoves> {
    set.indexer()?.bitmap_moves().filter(|_| D::follows_moves(problem))
}
