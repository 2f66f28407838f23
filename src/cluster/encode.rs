//! States as bytes.

use alloc::string::String;
use alloc::vec::Vec;

/// A state that can travel between hosts and rest in checkpoints.
///
/// Equal states must give equal bytes, on every host. It is implemented for integers, `bool`, `char`
/// and `String`, and for arrays, vectors, options and tuples of such.
///
/// ```
/// use state_space_search::cluster::Encode;
///
/// #[derive(Debug, PartialEq)]
/// struct Jugs { small: u8, large: u8 }
///
/// impl Encode for Jugs {
///     fn encode(&self, bytes: &mut Vec<u8>) {
///         (self.small, self.large).encode(bytes);
///     }
///     fn decode(bytes: &mut &[u8]) -> Option<Self> {
///         Encode::decode(bytes).map(|(small, large)| Self { small, large })
///     }
/// }
///
/// assert_eq!(Jugs::decode(&mut &[3, 5][..]), Some(Jugs { small: 3, large: 5 }));
/// ```
#[diagnostic::on_unimplemented(
    message = "a cluster cannot send states of type `{Self}`",
    note = "implement `cluster::Encode`, most easily by encoding a tuple of the fields"
)]
pub trait Encode: Sized {
    /// Appends the bytes of `self`: at least one, and such that `decode` can tell where they end.
    fn encode(&self, bytes: &mut Vec<u8>);

    /// Takes one value off the front of `bytes`; `None` if they do not begin with one.
    fn decode(bytes: &mut &[u8]) -> Option<Self>;
}

pub(super) fn encoded(value: &impl Encode) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.encode(&mut bytes);
    bytes
}

macro_rules! little_endian {
    ($($int:ty)*) => {$(
        impl Encode for $int {
            #[inline(always)]
            fn encode(&self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.to_le_bytes());
            }

            #[inline(always)]
            fn decode(bytes: &mut &[u8]) -> Option<Self> {
                let (own, rest) = bytes.split_first_chunk()?;
                *bytes = rest;
                Some(Self::from_le_bytes(*own))
            }
        }
    )*};
}

little_endian!(u8 u16 u32 u64 u128 i8 i16 i32 i64 i128);

macro_rules! by_way_of {
    ($($type:ty: $wire:ty, $back:expr;)*) => {$(
        impl Encode for $type {
            #[inline]
            fn encode(&self, bytes: &mut Vec<u8>) {
                (*self as $wire).encode(bytes);
            }

            #[inline]
            fn decode(bytes: &mut &[u8]) -> Option<Self> {
                <$wire>::decode(bytes).and_then($back)
            }
        }
    )*};
}

by_way_of! {
    usize: u64, |wide| wide.try_into().ok();
    isize: i64, |wide| wide.try_into().ok();
    char: u32, char::from_u32;
    bool: u8, |byte| (byte < 2).then_some(byte == 1);
}

macro_rules! tuples {
    ($(($($name:ident $field:tt),*))*) => {$(
        impl<$($name: Encode),*> Encode for ($($name,)*) {
            #[inline]
            fn encode(&self, bytes: &mut Vec<u8>) {
                $(self.$field.encode(bytes);)*
            }

            #[inline]
            fn decode(bytes: &mut &[u8]) -> Option<Self> {
                Some(($($name::decode(bytes)?,)*))
            }
        }
    )*};
}

tuples!((A 0) (A 0, B 1) (A 0, B 1, C 2) (A 0, B 1, C 2, D 3) (A 0, B 1, C 2, D 3, E 4) (A 0, B 1, C 2, D 3, E 4, F 5));

impl<T: Encode, const N: usize> Encode for [T; N] {
    #[inline]
    fn encode(&self, bytes: &mut Vec<u8>) {
        self.iter().for_each(|item| item.encode(bytes));
    }

    #[inline]
    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        let items: [Option<T>; N] = core::array::from_fn(|_| T::decode(bytes));
        items.iter().all(Option::is_some).then(|| items.map(|item| item.expect("all are present")))
    }
}

impl<T: Encode> Encode for Option<T> {
    fn encode(&self, bytes: &mut Vec<u8>) {
        self.is_some().encode(bytes);
        self.iter().for_each(|item| item.encode(bytes));
    }

    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        if bool::decode(bytes)? { T::decode(bytes).map(Some) } else { Some(None) }
    }
}

/// A length takes one byte below 255, and otherwise 255 and then eight.
fn encode_slice<T: Encode>(items: &[T], bytes: &mut Vec<u8>) {
    bytes.push(items.len().min(255) as u8);
    if items.len() >= 255 {
        items.len().encode(bytes);
    }
    items.iter().for_each(|item| item.encode(bytes));
}

impl<T: Encode> Encode for Vec<T> {
    fn encode(&self, bytes: &mut Vec<u8>) {
        encode_slice(self, bytes);
    }

    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        let len = match u8::decode(bytes)? {
            255 => usize::decode(bytes).filter(|&len| len >= 255)?,
            short => short.into(),
        };
        // Each item takes a byte at least, so a false length cannot ask for much.
        let mut items = Vec::new();
        items.try_reserve_exact(Some(len).filter(|&len| len <= bytes.len())?).ok()?;
        for _ in 0..len {
            items.push(T::decode(bytes)?);
        }
        Some(items)
    }
}

impl Encode for String {
    fn encode(&self, bytes: &mut Vec<u8>) {
        encode_slice(self.as_bytes(), bytes);
    }

    fn decode(bytes: &mut &[u8]) -> Option<Self> {
        Self::from_utf8(Vec::decode(bytes)?).ok()
    }
}
