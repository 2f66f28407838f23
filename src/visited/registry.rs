//! States numbered in the order they were met, whatever the strategy.

use super::slot_map::SlotMap;
use super::{Indexer, Insertion, Internal, Stored, VisitedSet, check_covered};
use crate::control::{Budget, Error, Limits, Result};
use crate::memory::{IdTable, SegmentedVec, Spares};

/// A flat table of numbers may take this share of a memory limit. A short search under a tight
/// limit does better with pages.
const TABLE_SHARE: u64 = 8;

/// A set and its states. Searches that keep data for each state keep it by these numbers.
///
/// A hashed set's slots are the numbers. An indexer with a modest bound gets a flat table of them,
/// in place of its set. Any other set's slots are mapped to them.
#[derive(Debug)]
pub(crate) struct StateRegistry<S, V> {
    set: V,
    states: SegmentedVec<S>,
    table: IdTable,
    uses_table: bool,
    slots: SlotMap,
    /// Whether a limit has interrupted the set while it grew.
    is_half_grown: bool,
}

/// The number of a state, and the state itself if the registry had its like already.
pub(crate) enum Registered<S> {
    New(u64),
    Seen(u64, S),
}

impl<S, V: VisitedSet<S>> StateRegistry<S, V> {
    #[inline]
    pub fn new(set: V) -> Self {
        let (states, table, slots) = (SegmentedVec::new(), IdTable::default(), SlotMap::new());
        Self { set, states, table, uses_table: false, slots, is_half_grown: false }
    }

    #[inline(always)]
    pub fn set(&self) -> &V {
        &self.set
    }

    #[inline(always)]
    pub fn states(&self) -> &SegmentedVec<S> {
        &self.states
    }

    /// Known at compile time for a hashed set.
    #[inline(always)]
    fn is_flat(&self) -> bool {
        !V::READS_STORED && self.uses_table
    }

    /// Answers with the state's number, and keeps the state if it is new. The first state must come
    /// through [`add`](Self::add).
    #[inline(always)]
    pub fn insert(&mut self, token: u64, state: S, budget: &mut Budget) -> Result<Registered<S>> {
        let id = self.states.end();
        if self.is_flat() {
            if let Some(id) = self.table.get(token) {
                return Ok(Registered::Seen(id, state));
            }
            self.table.add(token);
        } else {
            self.set
                .reserve(&[token], Stored::all(&self.states), budget)
                .inspect_err(|_| self.is_half_grown = true)?;
            match self.set.insert(token, &state, Stored::all(&self.states)) {
                Insertion::Seen(slot) => return Ok(Registered::Seen(self.id_of(slot), state)),
                Insertion::New(_) if id == u32::MAX as u64 => return Err(Error::too_many_states()),
                Insertion::New(_) if const { V::READS_STORED } => {}
                Insertion::New(slot) => self.slots.set(slot, id as u32, budget)?,
            }
        }
        self.states.push(state, budget)?;
        Ok(Registered::New(id))
    }

    /// [`insert`](Self::insert) of a state whose token is not known yet.
    pub fn add(&mut self, state: S, budget: &mut Budget) -> Result<Registered<S>> {
        if const { !V::READS_STORED } && self.states.end() == 0 {
            self.prepare(budget)?;
        }
        self.insert(self.set.token(&state)?, state, budget)
    }

    /// The length of the flat table, if there is to be one.
    #[inline]
    pub fn table_len(&self, budget: &Budget) -> Option<u64> {
        let most = IdTable::MAX_BOUND.min(budget.room() / TABLE_SHARE / 4);
        self.set.indexer().map(Indexer::bound).filter(|&bound| bound <= most)
    }

    /// Chooses between a flat table and the set, before the first state.
    pub fn prepare(&mut self, budget: &mut Budget) -> Result<()> {
        let len = self.table_len(budget);
        self.table.prepare(len.unwrap_or(0), budget)?;
        self.uses_table = len.is_some();
        Ok(())
    }

    /// For a caller that has called [`prepare`](Self::prepare), numbers states in the flat table itself, and [appends](Self::append) them later.
    #[inline(always)]
    pub fn set_and_table(&mut self) -> (&V, &mut IdTable) {
        (&self.set, &mut self.table)
    }

    /// Stores a state that is known to be new. A hashed set learns of it in [`rebuild_set`](Self::rebuild_set).
    #[inline(always)]
    pub fn append(&mut self, state: S, budget: &mut Budget) -> Result<()> {
        self.states.push(state, budget)
    }

    /// Stores `state` in the place of one that counts as the same.
    #[inline(always)]
    pub fn replace(&mut self, id: u64, state: S) {
        debug_assert!(self.set.same(&self.states[id], &state));
        self.states[id] = state;
    }

    /// The number of any state, even one that the set cannot index.
    pub fn find(&self, state: &S) -> Option<u64> {
        check_covered(&self.set, state).ok()?;
        let token = self.set.token(state).ok()?;
        if self.is_flat() {
            return self.table.get(token);
        }
        let slot = self.set.find(token, state, Stored::all(&self.states))?;
        if const { V::READS_STORED } { Some(slot) } else { self.slots.get(slot) }
    }

    /// Makes [`find`](Self::find) work again after a limit has stopped an insertion. If the set was
    /// growing then, it finishes that without limits.
    #[cold]
    pub fn recover(&mut self) -> Result<()> {
        if self.is_half_grown {
            self.rebuild_set(&mut Budget::new(&Limits::new()))?;
        }
        Ok(())
    }

    /// Has a set that reads the stored states make its table anew.
    pub fn rebuild_set(&mut self, budget: &mut Budget) -> Result<()> {
        let Some(first) = self.states.get(0).filter(|_| V::READS_STORED) else { return Ok(()) };
        self.set.expire_table(Internal);
        self.set.reserve(&[self.set.token(first)?], Stored::all(&self.states), budget)
    }

    /// The number of the state with this token, if the flat table has it.
    #[inline(always)]
    pub fn glance(&self, token: u64) -> Option<u64> {
        self.table.get(token)
    }

    #[inline(always)]
    fn id_of(&self, slot: u64) -> u64 {
        if const { V::READS_STORED } {
            slot
        } else {
            self.slots.get(slot).expect("a search ends if a slot cannot be set")
        }
    }

    /// Of all but the flat table. Must come before the first state or after the last use.
    pub fn exchange(&mut self, spares: &mut Spares) {
        self.set.exchange(Internal, spares);
        self.states.exchange(spares);
    }

    /// Must come before the table is prepared or after the last use.
    pub fn exchange_table(&mut self, spares: &mut Spares) {
        if const { !V::READS_STORED } {
            spares.ids.swap(&mut self.table);
        }
    }
}
