//! Which positions the moves can reach.

use alloc::vec::Vec;

use super::components::Component;
use super::group::Group;
use super::layout::Layout;
use super::shuffle::Shuffle;

/// What no move changes. That decides exactly which positions can be solved if all pieces differ. With equal
/// pieces, or if the group is too large to work out, it may allow some that cannot.
pub(super) struct Invariants<const N: usize> {
    pub layout: Layout<N>,
    pub group: Group<N>,
    pub components: Vec<Component>,
}

impl<const N: usize> Invariants<N> {
    pub fn new(moves: &[Shuffle<N>], layout: &Layout<N>) -> Self {
        Self {
            layout: layout.clone(),
            group: Group::new(moves, layout),
            components: Component::all(moves, layout),
        }
    }

    pub fn allow(&self, position: &[u8; N]) -> bool {
        self.components.iter().all(|component| component.allows(position))
            && self.group.allows(position, &self.layout)
    }
}
