//! Hints to the processor, and the choice of instructions at run time.

/// Runs `work`, compiled a second time for processors with AVX2, BMI and POPCNT if this is one.
///
/// Only what is inlined into `work` gains, which takes in a problem's own small methods. Packed
/// states are mostly shifts and bit scans, and these take fewer instructions there. A debug
/// build compiles it only once.
#[inline(always)]
pub fn tuned<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(all(feature = "std", target_arch = "x86_64", any(test, not(debug_assertions))))]
    {
        use std::is_x86_feature_detected as has;

        static HAS_ALL: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            has!("avx2") && has!("bmi1") && has!("bmi2") && has!("popcnt")
        });

        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_extensions<R>(work: impl FnOnce() -> R) -> R {
            work()
        }

        if *HAS_ALL {
            // SAFETY: the processor has every extension that the function was compiled for.
            return unsafe { with_extensions(work) };
        }
    }
    work()
}

/// How many prefetches to issue together when much work lies between them. One that misses the TLB holds up
/// the instructions behind it, so single ones hardly overlap. Of a long burst, the processor drops most.
pub const PREFETCH_GROUP: usize = 8;

/// Asks the processor to start loading `address`. Any address is harmless.
#[inline(always)]
pub fn prefetch<T>(_address: *const T) {
    #[cfg(all(target_arch = "x86_64", target_feature = "sse"))]
    // SAFETY: a prefetch never faults, whatever the address, and SSE is present.
    unsafe {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address as *const i8);
    }
}

/// [`prefetch`] for places that are about to be written.
///
/// If another core holds the line, a plain prefetch gets a shared copy, and an atomic write must then wait
/// for that core to give its copy up.
#[cfg(feature = "std")]
#[inline(always)]
pub fn prefetch_to_write<T>(addresses: impl Iterator<Item = *const T>) {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    {
        #[allow(unused_unsafe, reason = "`__cpuid` is unsafe in older versions of Rust")]
        static HAS_PREFETCHW: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            // SAFETY: every x86-64 processor has the instruction and this leaf.
            unsafe { core::arch::x86_64::__cpuid(0x8000_0001) }.ecx & (1 << 8) != 0
        });

        if *HAS_PREFETCHW {
            // SAFETY: the processor has the instruction, which never faults and changes no memory.
            return addresses.for_each(|address| unsafe {
                core::arch::asm!(
                    "prefetchw [{}]",
                    in(reg) address,
                    options(nostack, preserves_flags, readonly)
                );
            });
        }
    }
    addresses.for_each(prefetch);
}

/// A count that goes up about once a cycle, where the processor has one. It is quicker to read than the clock.
#[cfg(feature = "std")]
#[inline(always)]
pub fn cycles() -> Option<u64> {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: every x86-64 processor has the instruction, and it touches no memory.
    return Some(unsafe { core::arch::x86_64::_rdtsc() });
    #[cfg(not(all(target_arch = "x86_64", not(miri))))]
    None
}

/// Returns `closure`. An argument is the one place where a closure can take `#[inline(always)]`,
/// which makes a callback part of the loop that calls it, [`tuned`] or not.
#[inline(always)]
pub fn inlined<A, B, R, F: FnMut(A, B) -> R>(closure: F) -> F {
    closure
}

/// [`inlined`] for a closure of three arguments.
#[inline(always)]
pub fn inlined3<A, B, C, R, F: FnMut(A, B, C) -> R>(closure: F) -> F {
    closure
}
