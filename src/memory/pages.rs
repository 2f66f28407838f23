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
    static ALLOWS_HUGE_PAGES: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        allows_huge_pages(|file| {
            std::fs::read_to_string(
                std::path::Path::new("/sys/kernel/mm/transparent_hugepage").join(file),
            )
            .ok()
        })
    });
    let skipped = table.addr().wrapping_neg() % HUGE_PAGE;
    let whole = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    let advice = match advice {
        Advice::Small => libc::MADV_NOHUGEPAGE,
        Advice::Huge => libc::MADV_HUGEPAGE,
        Advice::Collapse if !*ALLOWS_HUGE_PAGES => return,
        Advice::Collapse => MADV_COLLAPSE,
    };
    if whole > 0 {
        // SAFETY: none of these kinds of advice changes any contents, whatever the range.
        unsafe { libc::madvise(table.wrapping_add(skipped).cast(), whole, advice) };
    }
}

/// Collapsing ignores an administrator's "never", so that setting is looked up here. `read` gives the text of one of
/// the system's files, in which brackets mark the choice. Since Linux 6.8, a size of pages can have its own.
#[cfg(all(feature = "std", target_os = "linux"))]
fn allows_huge_pages(read: impl Fn(&str) -> Option<alloc::string::String>) -> bool {
    let own = read("hugepages-2048kB/enabled").filter(|choices| !choices.contains("[inherit]"));
    own.or_else(|| read("enabled")).is_some_and(|choices| !choices.contains("[never]"))
}

#[cfg(not(all(feature = "std", target_os = "linux")))]
pub fn advise(_: *mut u8, _: usize, _: Advice) {}

#[cfg(all(test, feature = "std", target_os = "linux"))]
mod tests {
    #[test]
    fn never_means_no_collapsing() {
        for (all_sizes, own_size, is_allowed) in [
            (Some("always [madvise] never"), None, true),
            (Some("always madvise [never]"), None, false),
            (Some("always madvise [never]"), Some("always [inherit] madvise never"), false),
            (Some("always madvise [never]"), Some("always inherit [madvise] never"), true),
            (Some("[always] madvise never"), Some("always inherit madvise [never]"), false),
            (None, None, false),
        ] {
            let read =
                |file: &str| if file == "enabled" { all_sizes } else { own_size }.map(Into::into);
            assert_eq!(super::allows_huge_pages(read), is_allowed);
        }
    }
}
