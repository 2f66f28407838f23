//! Advice to the operating system on the size of a table's pages.
//!
//! With small pages, random access to a large table spends most of its time on page faults and TLB
//! misses. With huge ones, a single write makes 2 MiB resident.

pub const HUGE_PAGE: usize = 2 << 20;

#[derive(Clone, Copy)]
pub enum Advice {
    Small,
    /// For the pages that are touched from now on.
    Huge,
    /// Replaces the small pages that are there already. Linux has this since 6.1.
    Collapse,
}

/// Applies to the huge pages that lie wholly within `table`. If the advice is refused, the table is
/// only slower.
#[cfg(all(feature = "std", target_os = "linux"))]
pub fn advise(table: *mut u8, bytes: usize, advice: Advice) {
    const MADV_COLLAPSE: libc::c_int = 25;
    let skipped = table.addr().wrapping_neg() % HUGE_PAGE;
    let whole = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    let advice = match advice {
        Advice::Small => libc::MADV_NOHUGEPAGE,
        Advice::Huge => libc::MADV_HUGEPAGE,
        Advice::Collapse => MADV_COLLAPSE,
    };
    if whole > 0 {
        // SAFETY: none of these kinds of advice changes any contents, whatever the range.
        unsafe { libc::madvise(table.wrapping_add(skipped).cast(), whole, advice) };
    }
}

#[cfg(not(all(feature = "std", target_os = "linux")))]
pub fn advise(_: *mut u8, _: usize, _: Advice) {}
