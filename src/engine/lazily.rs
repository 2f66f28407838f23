//! A search as an iterator.

use crate::control::{Error, Result};

/// What `next` draws from `search`. After an error or the last item, the search is dropped and the
/// iterator gives `None` for good.
#[inline(always)]
pub(crate) fn lazily<E, T>(
    search: Result<E>,
    mut next: impl FnMut(&mut E) -> Result<Option<T>>,
) -> impl Iterator<Item = Result<T>> {
    let (mut search, mut is_poisoned) = (Some(search), false);
    core::iter::from_fn(move || {
        let Some(Ok(running)) = &mut search else { return search.take()?.err().map(Err) };
        let item = match core::mem::replace(&mut is_poisoned, true) {
            true => Err(Error::poisoned()),
            false => next(running),
        };
        is_poisoned = false;
        if !matches!(item, Ok(Some(_))) {
            search = None;
        }
        item.transpose()
    })
}
