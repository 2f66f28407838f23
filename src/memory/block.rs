//! An allocation without a type.

use alloc::alloc::{Layout, alloc, alloc_zeroed, dealloc, realloc};
use core::ptr::NonNull;

use crate::control::{Error, Result};

/// Owned bytes. It never reads or drops what is in them.
#[derive(Debug)]
pub struct Block {
    /// Aligned to `layout`, and allocated with it unless its size is 0.
    start: NonNull<u8>,
    layout: Layout,
}

// SAFETY: it owns its bytes, as a `Box<[MaybeUninit<u8>]>` does.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Default for Block {
    #[inline]
    fn default() -> Self {
        Self::empty::<u8>()
    }
}

impl Block {
    /// No bytes, aligned for `T`.
    #[inline(always)]
    pub const fn empty<T>() -> Self {
        Self { start: NonNull::<T>::dangling().cast(), layout: Layout::new::<[T; 0]>() }
    }

    /// `bytes` zeros, which cost no resident memory until they are written.
    pub fn zeroed(bytes: u64) -> Result<Self> {
        let layout = layout_of(bytes.max(1), 1)?;
        // SAFETY: the size is not 0.
        let start = NonNull::new(unsafe { alloc_zeroed(layout) });
        start.map(|start| Self { start, layout }).ok_or_else(|| Error::allocation(bytes))
    }

    #[inline(always)]
    pub fn start<T>(&self) -> *mut T {
        self.start.as_ptr() as *mut T
    }

    #[inline]
    pub fn size(&self) -> u64 {
        self.layout.size() as u64
    }

    #[inline]
    pub fn align(&self) -> usize {
        self.layout.align()
    }

    /// Grows to at least `bytes`, and keeps the contents and the alignment.
    pub fn reserve(&mut self, bytes: u64) -> Result<()> {
        if bytes <= self.size() {
            return Ok(());
        }
        let layout = layout_of(bytes, self.align())?;
        // SAFETY: the new size is valid for the alignment and not 0. A block of any size but 0 was
        // allocated with its layout.
        let start = unsafe {
            match self.size() {
                0 => alloc(layout),
                _ => realloc(self.start.as_ptr(), self.layout, layout.size()),
            }
        };
        self.start = NonNull::new(start).ok_or_else(|| Error::allocation(bytes))?;
        self.layout = layout;
        Ok(())
    }
}

fn layout_of(bytes: u64, align: usize) -> Result<Layout> {
    let layout = usize::try_from(bytes).ok().map(|size| Layout::from_size_align(size, align));
    layout.and_then(Result::ok).ok_or_else(|| Error::allocation(bytes))
}

impl Drop for Block {
    #[inline]
    fn drop(&mut self) {
        if self.layout.size() != 0 {
            // SAFETY: it was allocated with this layout.
            unsafe { dealloc(self.start.as_ptr(), self.layout) }
        }
    }
}
