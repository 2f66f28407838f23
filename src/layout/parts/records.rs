//! Tuples, structs and arrays whose parts each have a layout of their own.

use core::marker::PhantomData;

use super::Greatest;
use super::collections::each_item;
use crate::control::Result;
use crate::layout::{Gaps, Layout, Misfit, Reader, Writer};

/// The [layout](mod@crate::layout) of a struct: a layout for each of its fields, written as the struct itself would be.
///
/// ```
/// use state_space_search::layout;
/// use state_space_search::layout::{BOOL, Ranks};
///
/// struct Robot { cell: (i32, i32), is_loaded: bool }
///
/// let robot = layout!(Robot { cell: (0..8, 0..8), is_loaded: BOOL });
/// assert_eq!(Ranks::new(robot)?.count(), 128);
/// # Ok::<(), state_space_search::Error>(())
/// ```
///
/// A field that is left out does not compile, since states that differ in it would merge.
///
/// ```compile_fail,E0063
/// # struct Robot { cell: (i32, i32), is_loaded: bool }
/// let robot = state_space_search::layout!(Robot { cell: (0..8, 0..8) });
/// ```
#[macro_export]
macro_rules! layout {
    (@fields $name:tt) => { () };
    (@fields [$($name:ident)+] $field:ident: $part:expr, $($rest:tt)*) => {(
        $crate::layout::field(stringify!($field), |$($name)::+ { $field: value, .. }| value).has($part),
        $crate::layout!(@fields [$($name)+] $($rest)*),
    )};
    (@values) => { () };
    (@values $field:ident $($rest:ident)*) => { ($field, $crate::layout!(@values $($rest)*)) };
    (@part $field:ident) => { $field };
    (@part $field:ident $part:expr) => { $part };
    ($($name:ident)::+ { $($field:ident $(: $part:expr)?),* $(,)? }) => {
        $crate::layout::record(
            $crate::layout!(@fields [$($name)+] $($field: $crate::layout!(@part $field $($part)?),)*),
            |$crate::layout!(@values $($field)*)| $($name)::+ { $($field),* },
        )
    };
    ($($other:tt)*) => {
        compile_error!(
            "write `layout!(Name { field: layout, .. })`, with no type parameters; for a tuple struct, use `layout::via`"
        )
    };
}

/// One field of a struct `S`, for the macro.
#[allow(missing_debug_implementations, reason = "only the macro handles it")]
pub struct Field<T, G, L> {
    name: &'static str,
    get: G,
    layout: L,
    value: PhantomData<fn(&T) -> T>,
}

/// Names a field, for the macro. Its layout comes in a second call, so that the compiler takes the type of the value
/// from the struct and blames a mismatch on the layout.
pub fn field<S, T, G: Fn(&S) -> &T>(name: &'static str, get: G) -> Field<T, G, ()> {
    Field { name, get, layout: (), value: PhantomData }
}

impl<T, G> Field<T, G, ()> {
    pub fn has<L: Layout<T>>(self, layout: L) -> Field<T, G, L> {
        Field { name: self.name, get: self.get, layout, value: PhantomData }
    }
}

/// The fields of `S` as nested pairs: the first, and the rest.
pub trait FieldList<S> {
    type Values;

    fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()>;
    fn write<W: Writer>(&self, whole: &S, to: &mut W) -> Result<(), Misfit>;
    fn read<R: Reader>(&self, from: &mut R) -> Self::Values;
}

impl<S> FieldList<S> for () {
    type Values = ();

    fn digits(&self, _: Gaps, _: Greatest<'_>) -> Result<()> {
        Ok(())
    }

    #[inline(always)]
    fn write<W: Writer>(&self, _: &S, _: &mut W) -> Result<(), Misfit> {
        Ok(())
    }

    #[inline(always)]
    fn read<R: Reader>(&self, _: &mut R) {}
}

impl<S, T, G: Fn(&S) -> &T, L: Layout<T>, Rest: FieldList<S>> FieldList<S>
    for (Field<T, G, L>, Rest)
{
    type Values = (T, Rest::Values);

    fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
        self.0.layout.digits(gaps, greatest).and_then(|()| self.1.digits(gaps, greatest))
    }

    #[inline(always)]
    fn write<W: Writer>(&self, whole: &S, to: &mut W) -> Result<(), Misfit> {
        let Field { name, get, layout, .. } = &self.0;
        layout.write(get(whole), to).map_err(|misfit| misfit.in_field(name))?;
        self.1.write(whole, to)
    }

    #[inline(always)]
    fn read<R: Reader>(&self, from: &mut R) -> Self::Values {
        (self.0.layout.read(from), self.1.read(from))
    }
}

struct Record<F, B> {
    fields: F,
    build: B,
}

/// The layout of a struct, for the macro.
pub fn record<S, F: FieldList<S>>(fields: F, build: impl Fn(F::Values) -> S) -> impl Layout<S> {
    Record { fields, build }
}

impl<S, F: FieldList<S>, B: Fn(F::Values) -> S> Layout<S> for Record<F, B> {
    fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
        self.fields.digits(gaps, greatest)
    }

    #[inline(always)]
    fn write<W: Writer>(&self, value: &S, to: &mut W) -> Result<(), Misfit> {
        self.fields.write(value, to)
    }

    #[inline(always)]
    fn read<R: Reader>(&self, from: &mut R) -> S {
        (self.build)(self.fields.read(from))
    }
}

impl Layout<()> for () {
    fn digits(&self, _: Gaps, _: Greatest<'_>) -> Result<()> {
        Ok(())
    }

    fn write<W: Writer>(&self, (): &(), _: &mut W) -> Result<(), Misfit> {
        Ok(())
    }

    fn read<R: Reader>(&self, _: &mut R) {}
}

/// An array of layouts is one for an array whose items differ in their ranges.
impl<T, L: Layout<T>, const N: usize> Layout<[T; N]> for [L; N] {
    fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
        self.iter().try_for_each(|item| item.digits(gaps, greatest))
    }

    #[inline(always)]
    fn write<W: Writer>(&self, value: &[T; N], to: &mut W) -> Result<(), Misfit> {
        each_item(value, |position, item| self[position].write(item, to))
    }

    #[inline]
    fn read<R: Reader>(&self, from: &mut R) -> [T; N] {
        core::array::from_fn(|position| self[position].read(from))
    }
}

/// Implements `Layout` for the tuple of the parts in brackets and the next one, and so on for the longer ones.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $next:tt $($rest:tt)*) => {
        tuples!(@one $($done)* $next);
        tuples!([$($done)* $next] $($rest)*);
    };
    (@one $(($place:tt $value:ident $part:ident))*) => {
        impl<$($value, $part: Layout<$value>),*> Layout<($($value,)*)> for ($($part,)*) {
            fn digits(&self, gaps: Gaps, greatest: Greatest<'_>) -> Result<()> {
                $(self.$place.digits(gaps, greatest)?;)*
                Ok(())
            }

            #[inline(always)]
            fn write<W: Writer>(&self, value: &($($value,)*), to: &mut W) -> Result<(), Misfit> {
                $(self.$place.write(&value.$place, to).map_err(|misfit| misfit.in_field(stringify!($place)))?;)*
                Ok(())
            }

            #[inline(always)]
            fn read<R: Reader>(&self, from: &mut R) -> ($($value,)*) {
                ($(self.$place.read(from),)*)
            }
        }
    };
}

tuples!([] (0 T0 L0) (1 T1 L1) (2 T2 L2) (3 T3 L3) (4 T4 L4) (5 T5 L5) (6 T6 L6) (7 T7 L7));
