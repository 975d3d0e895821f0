//! Conditions, through which mechanics that know nothing of each other meet.

/// A condition that one rule puts a fighter in and others ask about. Declare more as [`NamedFlag`]s.
// No variant may have a field, since programs can cast it to a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Flag {
    /// It halves blows until its next turn.
    Defending,
    /// It skips turns and reacts to nothing.
    Stunned,
    /// It gains no anger.
    #[deprecated(since = "0.1.1", note = "write `NamedFlag(\"enraged\")`")]
    Enraged,
}

/// A flag that a mechanic declares: `const MARKED: NamedFlag = NamedFlag("marked");`.
///
/// Two with the same name are the same, and each [`Flag`] is the one with its name in lower case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NamedFlag(pub &'static str);

impl From<Flag> for NamedFlag {
    #[inline]
    #[allow(deprecated)]
    fn from(flag: Flag) -> Self {
        Self(match flag {
            Flag::Defending => "defending",
            Flag::Stunned => "stunned",
            Flag::Enraged => "enraged",
        })
    }
}

impl NamedFlag {
    /// As `==`, but a constant is known by its address, without reading its name.
    #[inline]
    pub(super) fn is(self, other: Self) -> bool {
        std::ptr::eq(self.0, other.0) || self == other
    }
}
