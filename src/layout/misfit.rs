//! Why a value does not fit its layout.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use core::fmt::{Debug, Display};

use crate::control::{Error, ErrorKind};

/// A value that is not one of its layout's, and where in the state it lies.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`state{}` {}", .0.place, .0.complaint)]
pub struct Misfit(Box<Detail>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Detail {
    place: String,
    complaint: String,
}

impl Misfit {
    /// `reason` completes the sentence "it is `value`, which ...".
    #[cold]
    pub fn new(value: &dyn Debug, reason: impl Display) -> Self {
        Self::that(&format_args!("is {value:?}, which {reason}"))
    }

    /// `complaint` completes the sentence "it ...".
    #[cold]
    pub(super) fn that(complaint: &dyn Display) -> Self {
        Self(Box::new(Detail { place: String::new(), complaint: complaint.to_string() }))
    }

    /// The same misfit, as seen from the value that has the part in this field.
    #[cold]
    #[must_use]
    pub fn in_field(mut self, name: &str) -> Self {
        self.0.place = format!(".{name}{}", self.0.place);
        self
    }

    /// The same misfit, as seen from the collection that has the part at this position.
    #[cold]
    #[must_use]
    pub fn in_item(mut self, position: usize) -> Self {
        self.0.place = format!("[{position}]{}", self.0.place);
        self
    }

    /// The same misfit, as seen from the value that was converted to the one that has it.
    #[cold]
    pub(super) fn converted_from(self, value: &dyn Debug) -> Self {
        let Detail { place, complaint } = &*self.0;
        Self::that(&format_args!("is {value:?}, and its `conversion{place}` {complaint}"))
    }

    /// For a state that the caller has given.
    #[cold]
    pub(crate) fn in_input(self) -> Error {
        Error::invalid_input(format!("the state given does not fit its layout: {self}"))
    }

    /// For a state that the rules have made.
    #[cold]
    pub(crate) fn in_rules(self) -> Error {
        let message = format!("the rules give a state that does not fit its layout: {self}");
        Error::new(ErrorKind::InvalidProblem, message)
    }
}
