//! Conditions, through which mechanics that know nothing of each other meet.

/// A condition that one rule puts a fighter in and others ask about.
///
/// Declare your own with a constant: `const MARKED: Flag = Flag::Named("marked");`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Flag {
    /// It halves blows until its next turn.
    Defending,
    /// It skips turns and reacts to nothing.
    Stunned,
    /// It gains no anger.
    #[deprecated(since = "0.1.1", note = "write `Flag::Named(\"enraged\")`")]
    Enraged,
    /// A flag that a mechanic declares. Two with the same name are the same.
    Named(&'static str),
}

impl Flag {
    /// As `==`, but a constant is known by its address, without reading its name.
    #[inline]
    pub(super) fn is(self, other: Self) -> bool {
        matches!((self, other), (Self::Named(a), Self::Named(b)) if std::ptr::eq(a, b))
            || self == other
    }
}
