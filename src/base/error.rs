//! Errors and warnings that say what is wrong, where, and what to do about it.

use std::fmt;
use std::panic::AssertUnwindSafe;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use foldhash::HashSet;
use indexmap::IndexMap;

use crate::base::source::{CellName, Span};
use crate::base::text::{Name, Plain, grouped, steers_terminal, suggest};

/// A result whose error is an [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input, a limit, or a fault in a fight. It prints every problem that was found.
#[derive(Clone)]
pub struct Error(Vec<Diagnostic>);

impl Error {
    /// An error with no place in a file.
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic::error(message).into()
    }

    /// Each problem, in the order found.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0
    }

    /// Whether all that went wrong is that the reader of the output has gone.
    #[cfg(feature = "cli")]
    pub(crate) fn is_closed_pipe(&self) -> bool {
        self.io().is_some_and(|cause| {
            // A CSV writer hides what went wrong inside an error of its own.
            let hidden = cause.get_ref().and_then(|inner| inner.downcast_ref::<csv::Error>());
            let cause = match hidden.map(csv::Error::kind) {
                Some(csv::ErrorKind::Io(cause)) => cause,
                _ => cause,
            };
            cause.kind() == std::io::ErrorKind::BrokenPipe
        })
    }

    /// The failure of input or output that it was made from, if it was.
    #[cfg(feature = "cli")]
    pub(crate) fn io(&self) -> Option<&std::io::Error> {
        self.0.first()?.0.io.as_ref().map(|cause| &cause.0)
    }

    /// Adds a line of context to every problem.
    pub(crate) fn note(self, note: impl Into<String>) -> Self {
        let note = note.into();
        self.map(|problem| problem.note(&note))
    }

    pub(crate) fn map(self, change: impl FnMut(Diagnostic) -> Diagnostic) -> Self {
        Self(self.0.into_iter().map(change).collect())
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        let mut problem = Diagnostic::error(format!("input or output failed: {error}"));
        problem.0.io = Some(AssertUnwindSafe(error).into());
        problem.into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let problems: Vec<String> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&problems.join("\n\n"))
    }
}

/// The same as `Display`, so that `?` in `main` shows the file and line.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Error {}

/// One error or warning. It prints with its line and a caret, where it has a place.
#[derive(Clone, Debug)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, Default)]
struct Details {
    warning: bool,
    /// Whether the same message at a later place is dropped.
    once: bool,
    message: String,
    span: Option<Span>,
    hint: Option<String>,
    notes: Vec<String>,
    /// It is only ever read, so an `Error` can still cross `catch_unwind`.
    io: Option<std::sync::Arc<AssertUnwindSafe<std::io::Error>>>,
}

impl Diagnostic {
    pub(crate) fn error(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), ..Details::default() }))
    }

    pub(crate) fn warning(message: impl Into<String>) -> Self {
        Self::error(message).into_warning()
    }

    pub(crate) fn into_warning(mut self) -> Self {
        self.0.warning = true;
        self
    }

    /// `name` is no `kind` (class, key, …) that we know.
    pub(crate) fn unknown<'a>(
        kind: &str,
        name: &str,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        Self::error(format!("unknown {kind} `{name}`")).hint(suggest(name, known))
    }

    pub(crate) fn two_encodings(name: &Name) -> Self {
        Self::warning(format!("`{name}` is written with two encodings of its accents"))
    }

    /// Gives it a place, unless it has one: the innermost place is the most telling.
    pub(crate) fn at<'s>(mut self, span: impl Into<Option<&'s Span>>) -> Self {
        self.0.span = self.0.span.or_else(|| span.into().cloned());
        self
    }

    pub(crate) fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Marks a problem of the whole input, which every later place would only repeat.
    pub(crate) fn once(mut self) -> Self {
        self.0.once = true;
        self
    }

    pub(crate) fn is_once(&self) -> bool {
        self.0.once
    }

    pub(crate) fn is_in(&self, span: &Span) -> bool {
        self.0.span.as_ref().is_some_and(|own| span.contains(own))
    }

    pub(crate) fn span(&self) -> Option<&Span> {
        self.0.span.as_ref()
    }

    /// The cell of a table that it is about.
    pub(crate) fn cell(&self) -> Option<CellName> {
        self.0.span.as_ref()?.cell()
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Whether the work can go on in spite of it.
    pub fn is_warning(&self) -> bool {
        self.0.warning
    }

    /// The file, line and column, where it has a place. Lines and columns count from 1.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        let span = self.0.span.as_ref()?;
        let (line, start) = span.source.line(span.range().start);
        let column = span.source.text[start..span.range().start].chars().count() + 1;
        Some((&span.source.name, line, column))
    }

    /// The bytes of that file which it marks, for an editor to underline.
    pub fn range(&self) -> Option<std::ops::Range<usize>> {
        self.0.span.as_ref().map(Span::range)
    }

    /// What to do about it, if it says.
    pub fn help(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    pub(crate) fn render(&self, renderer: &Renderer) -> String {
        let Details { warning, message, span, hint, notes, .. } = &*self.0;
        let level = if *warning { Level::WARNING } else { Level::ERROR };
        let mut group = Group::with_title(level.primary_title(printable(message)));
        let hint = hint.as_deref().map(printable);
        if let Some((span, (file, line, column))) = span.as_ref().zip(self.place()) {
            let (text, marked) = excerpt(span);
            let is_cut = text[..marked.start].chars().count() + 1 != column;
            let caret = AnnotationKind::Primary.span(marked).label(hint);
            let snippet = Snippet::source(text).line_start(line).annotation(caret);
            group = if is_cut {
                // Given a path, the renderer would count the column from the cut.
                let place = format!("at {}:{line}:{column}", printable(file));
                group.element(snippet).element(Level::NOTE.message(place))
            } else {
                group.element(snippet.path(printable(file)))
            };
        } else if let Some(hint) = hint {
            group = group.element(Level::HELP.message(hint));
        }
        let cell = self.cell().map(|cell| {
            let place = format!("row {}, column `{}`", cell.row, cell.heading);
            if message.contains(&place) {
                format!("that is {cell}")
            } else {
                format!("in {place}: {cell}")
            }
        });
        let sheet = || Some(format!("in the sheet `{}`", span.as_ref()?.source.sheet.get()?));
        let cell = cell.or_else(sheet);
        let notes = cell.iter().chain(notes).map(|note| Level::NOTE.message(printable(note)));
        renderer.render(&[group.elements(notes)])
    }
}

impl Span {
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self)
    }

    pub fn warning(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(message).at(self)
    }
}

/// Text for a message: escaped, and with its middle cut if someone's input made it huge.
fn printable(text: &str) -> String {
    const END: usize = 300;
    if text.len() <= 2 * END {
        return Plain(text).to_string();
    }
    let head = &text[..text.floor_char_boundary(END)];
    let tail = &text[text.ceil_char_boundary(text.len() - END)..];
    format!("{} … {}", Plain(head), Plain(tail))
}

/// The line on which `span` starts, made safe for a terminal, and the span's place in that line.
fn excerpt(span: &Span) -> (String, std::ops::Range<usize>) {
    // A program may write a whole file on one line, and each of its errors would repeat it.
    const AROUND: usize = 500;
    let (text, range) = (&span.source.text, span.range());
    let (_, start) = span.source.line(range.start);
    let start = start.max(text.floor_char_boundary(range.start.saturating_sub(AROUND)));
    let after = &text[range.start..text.floor_char_boundary(range.start + AROUND)];
    let end = range.start + after.find(['\r', '\n']).unwrap_or(after.len());
    let safe = |part: &str| part.replace(|c| c != '\t' && steers_terminal(c), "\u{fffd}");
    let marked_end = range.end.min(end);
    let (before, marked) = (safe(&text[start..range.start]), safe(&text[range.start..marked_end]));
    let place = before.len()..before.len() + marked.len();
    (before + &marked + &safe(&text[marked_end..end]), place)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

impl std::error::Error for Diagnostic {}

/// The problems met while loading, so that one pass reports them all.
#[derive(Clone, Debug, Default)]
pub(crate) struct Problems {
    errors: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
    /// The place and message of each that is kept.
    told: HashSet<(Option<(usize, u32)>, String)>,
    /// Errors met, repeats and those not kept included.
    met: usize,
}

impl Problems {
    /// The most errors, and the most warnings, that are kept.
    const KEPT: usize = 10_000;

    /// Keeps a problem, unless it was already reported at that place: a class is read again for
    /// everyone who has it.
    pub fn add(&mut self, problem: Diagnostic) {
        self.met += usize::from(!problem.is_warning());
        let list = if problem.is_warning() { &mut self.warnings } else { &mut self.errors };
        let place = problem.0.span.as_ref().filter(|_| !problem.0.once).map(Span::identity);
        if list.len() < Self::KEPT && self.told.insert((place, problem.0.message.clone())) {
            let is_last = list.len() + 1 == Self::KEPT;
            let limit = "this is the limit of 10,000 messages, and there may be more";
            list.push(if is_last { problem.note(limit) } else { problem });
        }
    }

    pub fn extend(&mut self, problems: impl IntoIterator<Item = Diagnostic>) {
        problems.into_iter().for_each(|problem| self.add(problem));
    }

    /// The value, or else `None` with the problem kept.
    pub fn keep<T>(&mut self, result: Result<T, impl Into<Error>>) -> Option<T> {
        result.map_err(|error| self.extend(error.into().0)).ok()
    }

    /// How many errors have been met so far.
    pub fn count(&self) -> usize {
        self.met
    }

    /// Whether looking for more errors would be wasted.
    pub fn is_full(&self) -> bool {
        self.errors.len() >= Self::KEPT
    }

    /// Takes the errors, if there are any.
    pub fn check(&mut self) -> Result<()> {
        if self.errors.is_empty() {
            return Ok(());
        }
        self.told.clear();
        let is_cut_short = self.is_full();
        Err(Error(by_column(std::mem::take(&mut self.errors), is_cut_short)))
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// Where many cells of a column fail for one reason, keeps only the first error, with their count.
fn by_column(errors: Vec<Diagnostic>, is_cut_short: bool) -> Vec<Diagnostic> {
    const MANY: usize = 5;
    let mut alike = IndexMap::<_, Vec<(u32, usize)>>::new();
    for (at, error) in errors.iter().enumerate() {
        if let Some((span, cell)) = error.span().zip(error.cell()) {
            // Messages differ in the names and numbers that they quote.
            let words = error.message().split('`').step_by(2).flat_map(str::chars);
            let reason: String = words.filter(|c| !c.is_ascii_digit()).collect();
            alike.entry((span.identity().0, cell.column, reason)).or_default().push((cell.row, at));
        }
    }
    let mut errors: Vec<_> = errors.into_iter().map(Some).collect();
    for ((_, column, _), mut cells) in alike {
        cells.sort_unstable();
        let mut rows: Vec<String> = cells.iter().map(|(row, _)| row.to_string()).collect();
        rows.dedup();
        let Some(first) = errors[cells[0].1].take_if(|_| rows.len() >= MANY) else { continue };
        let least = if is_cut_short { "at least " } else { "" };
        let count = grouped(rows.len() as u64);
        if rows.len() > 2 * MANY {
            rows.splice(2 * MANY.., ["…".into()]);
        }
        let count = format!(
            "{least}{count} cells of this column fail in this way, in rows {}",
            rows.join(", ")
        );
        let remedy = first.span().and_then(|span| span.source.remedy(column)).map(String::from);
        cells.iter().for_each(|&(_, at)| errors[at] = None);
        errors[cells[0].1] = Some([count].into_iter().chain(remedy).fold(first, Diagnostic::note));
    }
    errors.into_iter().flatten().collect()
}
