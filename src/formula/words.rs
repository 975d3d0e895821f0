//! What all the parsers of a formula's text agree on.

use unicode_normalization::char::is_combining_mark;
use winnow::error::EmptyError;

pub(super) type Lexed<T> = Result<T, EmptyError>;

pub(super) fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || is_combining_mark(c)
}
