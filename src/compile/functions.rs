//! A file's own functions, as in `"degree(total, dc)" = "…"`. A call takes in the function's formula.

use std::ops::Range;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::Linker;
use crate::base::{Diagnostic, Span};
use crate::formula::{self, Expr, Mistake, Names, Nesting, Variable};
use crate::input::document::{Node, Value};

/// The most text that the calls in one formula may take in.
const MOST_TEXT: usize = 100_000;

/// Formulas that take in more than this much share a limit for the excess.
const MUCH_TEXT: usize = 1_000;
const MOST_EXCESS: usize = 4_000_000;

const MOST_FUNCTIONS: usize = 1_000;

#[derive(Clone, Default)]
pub(super) struct Functions {
    names: Arc<IndexSet<String>>,
    all: Arc<[Function]>,
    excess: usize,
}

#[derive(Clone)]
struct Function {
    name: String,
    parameters: Vec<String>,
    formula: Node,
}

/// Says what a dotted name means.
pub(super) type Resolve<'r> =
    &'r mut dyn FnMut(&mut Linker, &[&str], &Span) -> Result<Variable, Diagnostic>;

/// One formula that is being parsed, with all that it calls.
pub(super) struct Expansion<'e> {
    linker: &'e mut Linker,
    resolve: Resolve<'e>,
    functions: Arc<[Function]>,
    /// The text at hand, and the functions that have led to it.
    node: Node,
    callers: Vec<usize>,
    text_left: usize,
    /// Each name that has been read, and where.
    pub reads: Vec<(Variable, Span)>,
}

impl<'e> Expansion<'e> {
    pub fn new(linker: &'e mut Linker, resolve: Resolve<'e>, node: &Node) -> Self {
        let (functions, node) = (Arc::clone(&linker.functions.all), node.clone());
        let (callers, reads) = (Vec::new(), Vec::new());
        Self { linker, resolve, functions, node, callers, text_left: MOST_TEXT, reads }
    }

    fn place(&self, place: Range<usize>) -> Span {
        self.node.span.narrow(self.node.as_str().unwrap_or_default(), place)
    }

    pub fn parse(&mut self, parameters: &[String], nesting: Nesting) -> Result<Expr, Diagnostic> {
        let text = match &self.node.value {
            Value::Text(text) => text.clone(),
            Value::Bool(truth) => return Ok(Expr::Number(f64::from(*truth))),
            _ => return Linker::number(&self.node).map(Expr::Number),
        };
        let expr = formula::parse_within(text.as_str(), parameters, nesting, self);
        let placed = |own: &Self, mistake: Mistake| mistake.problem.at(&own.place(mistake.place));
        let expr = expr.map_err(|mistake| placed(self, mistake))?;
        for doubt in formula::doubts(text.as_str(), &expr) {
            let doubt = placed(self, doubt);
            self.linker.doubt(doubt);
        }
        Ok(expr)
    }
}

impl Names for Expansion<'_> {
    fn variable(&mut self, path: &[&str], place: Range<usize>) -> Result<Variable, Diagnostic> {
        let span = self.place(place);
        let variable = (self.resolve)(self.linker, path, &span)?;
        self.reads.push((variable, span));
        Ok(variable)
    }

    fn functions(&self) -> Option<&IndexSet<String>> {
        Some(&self.linker.functions.names)
    }

    fn function(&mut self, at: usize, count: usize, nesting: Nesting) -> Result<Expr, Diagnostic> {
        let Function { name, parameters, formula } = &Arc::clone(&self.functions)[at];
        let length = formula.span.range().len().max(1);
        self.text_left = self.text_left.saturating_sub(length);
        let is_excess = MOST_TEXT - self.text_left > MUCH_TEXT;
        self.linker.functions.excess += if is_excess { length } else { 0 };
        if count != parameters.len() {
            let plural = if count == 1 { "" } else { "s" };
            let problem =
                Diagnostic::error(format!("`{name}` cannot take {count} argument{plural}"));
            return Err(problem.hint(format!("write `{name}({})`", parameters.join(", "))));
        } else if self.callers.contains(&at) {
            let problem = Diagnostic::error(format!("the function `{name}` leads back to itself"));
            return Err(problem.hint("to do something several times, use `repeat`"));
        } else if self.text_left == 0 || self.linker.functions.excess > MOST_EXCESS {
            let problem = match self.text_left {
                0 => {
                    "the functions in this formula come to more than the limit of 100,000 characters"
                }
                _ => {
                    "the functions in all formulas come to more than the limit of 4,000,000 characters"
                }
            };
            return Err(Diagnostic::error(problem)
                .hint("call fewer, or give a part a name in `formulas`")
                .once());
        }
        // A function does not see its caller's `let`.
        let locals = std::mem::take(&mut self.linker.locals);
        let caller = std::mem::replace(&mut self.node, formula.clone());
        self.callers.push(at);
        let body = self.parse(parameters, nesting);
        self.callers.pop();
        (self.linker.locals, self.node) = (locals, caller);
        body
    }
}

impl Linker {
    /// The table that functions are defined in.
    pub(crate) const FUNCTIONS: &str = "function";

    /// Reads that table. What the names in a function mean is settled where it is called.
    pub(super) fn define_functions(&mut self) {
        let Some(table) = self.library.entries(Self::FUNCTIONS).next().cloned() else { return };
        let mut functions = IndexMap::new();
        for field in table.keys.fields() {
            let header = formula::parse_header(field.name.as_str());
            let header = self.problems.keep(header.map_err(|problem| problem.at(&field.span)));
            let Some((name, parameters)) = header else { continue };
            functions.shift_remove(&name);
            if functions.len() == MOST_FUNCTIONS {
                let problem = field.span.error("more than the limit of 1,000 functions");
                let hint = "have one do the work of several, with another argument";
                return self.problems.add(problem.hint(hint));
            }
            functions
                .insert(name.clone(), Function { name, parameters, formula: field.node.clone() });
        }
        self.functions.names = Arc::new(functions.keys().cloned().collect());
        self.functions.all = functions.into_values().collect();
        for (at, function) in Arc::clone(&self.functions.all).iter().enumerate() {
            let anything = &mut |_: &mut Self, _: &[&str], _: &Span| Ok(Variable::Round);
            let mut expansion = Expansion::new(self, anything, &function.formula);
            let checked = expansion.function(at, function.parameters.len(), Nesting::ANYWHERE);
            let is_vast = expansion.text_left == 0;
            self.problems.keep(checked.map_err(|problem| problem.at(&function.formula.span)));
            // Those that call it would each take as long to fail.
            if is_vast || self.functions.excess > MOST_EXCESS {
                break;
            }
        }
        self.demands = Default::default();
    }
}
