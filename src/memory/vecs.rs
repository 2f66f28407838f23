//! Growing a plain `Vec` without passing the memory limit, and without aborting.

use alloc::vec::Vec;

use crate::control::{Budget, Error, Result};

impl Budget {
    /// Makes room for `additional` more items in `vec` and charges for its growth.
    ///
    /// # Errors
    ///
    /// [`Stop::Memory`](crate::Stop::Memory) at the limit, and
    /// [`OutOfMemory`](crate::ErrorKind::OutOfMemory) if the allocator refuses.
    #[inline]
    pub fn reserve<T>(&mut self, vec: &mut Vec<T>, additional: usize) -> Result<()> {
        if vec.capacity() - vec.len() >= additional { Ok(()) } else { self.grow(vec, additional) }
    }

    /// Both sizes are charged for a moment, since an allocator may have to copy.
    #[cold]
    fn grow<T>(&mut self, vec: &mut Vec<T>, additional: usize) -> Result<()> {
        let (old, len) = (vec.capacity(), vec.len());
        let new = len.saturating_add(additional).max(old.saturating_mul(2)).max(4);
        self.charge(bytes_of::<T>(new))?;
        vec.try_reserve_exact(new - len).map_err(|_| Error::allocation(bytes_of::<T>(new)))?;
        self.release(bytes_of::<T>(old));
        Ok(())
    }

    #[inline]
    pub(crate) fn push<T>(&mut self, vec: &mut Vec<T>, item: T) -> Result<()> {
        self.reserve(vec, 1)?;
        vec.push(item);
        Ok(())
    }

    /// Makes `vec` `len` long. The places that it had keep their contents.
    #[inline]
    pub(crate) fn resize<T: Clone + Default>(
        &mut self,
        vec: &mut Vec<T>,
        len: usize,
    ) -> Result<()> {
        self.reserve(vec, len.saturating_sub(vec.len()))?;
        vec.resize(len, T::default());
        Ok(())
    }

    /// A vector of `len` default values.
    pub(crate) fn filled<T: Clone + Default>(&mut self, len: usize) -> Result<Vec<T>> {
        let mut vec = Vec::new();
        self.resize(&mut vec, len).map(|()| vec)
    }

    pub(crate) fn free<T>(&mut self, vec: Vec<T>) {
        self.release(bytes_of::<T>(vec.capacity()));
    }
}

fn bytes_of<T>(items: usize) -> u64 {
    (items as u64).saturating_mul(size_of::<T>() as u64)
}

/// A vector for an answer, which no limit may take away but an allocator still can.
#[inline]
pub fn try_with_capacity<T>(items: usize) -> Result<Vec<T>> {
    let mut vec = Vec::new();
    match vec.try_reserve_exact(items) {
        Ok(()) => Ok(vec),
        Err(_) => Err(Error::allocation(bytes_of::<T>(items))),
    }
}

/// A copy of `items` in such a vector.
pub fn try_to_vec<T: Clone>(items: &[T]) -> Result<Vec<T>> {
    let mut vec = try_with_capacity(items.len())?;
    vec.extend_from_slice(items);
    Ok(vec)
}

/// A push to such a vector.
#[inline]
pub fn try_push<T>(vec: &mut Vec<T>, item: T) -> Result<()> {
    vec.try_reserve(1).map_err(|_| Error::allocation(bytes_of::<T>(vec.len() + 1)))?;
    vec.push(item);
    Ok(())
}
