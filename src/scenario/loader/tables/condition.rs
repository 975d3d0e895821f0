//! The `where` of an `include`: a formula over a row's cells, in which text can be compared too.

use std::collections::BTreeMap;
use std::ops::Range;

use indexmap::IndexSet;

use super::mapping::Mapping;
use crate::base::{Diagnostic, Name, Span, fold, suggest};
use crate::dice::Dice;
use crate::formula::{self, Bare, Comparison, Expr, Variable};
use crate::input::document::Node;
use crate::input::table::{self, Heading, Rows};

pub(super) struct Condition {
    expr: Expr,
    /// By [`Variable::Given`].
    terms: Vec<Term>,
    span: Span,
    /// For each column that is compared with text, the different cells that it has had so far.
    words: BTreeMap<usize, IndexSet<String>>,
    has_held: bool,
}

enum Term {
    /// The number in the column at this place.
    Column(usize),
    /// Text in quotes, which has no value by itself.
    Text(Literal),
    /// Whether a column has that text.
    Has(usize, Literal),
}

#[derive(Clone)]
struct Literal {
    folded: Name,
    span: Span,
}

impl Condition {
    /// A name in it is a heading, or else what `mapping` makes of one.
    pub fn parse(node: &Node, headings: &[Heading], mapping: &Mapping) -> Result<Self, Diagnostic> {
        let text = node.name()?.as_str();
        let span = |place: Range<usize>| node.span.narrow(text, place);
        let ((masked, quotes), mut terms) = (mask_quotes(text), Vec::new());
        let parsed = formula::parse(&masked, &mut |words, place| {
            terms.push(if quotes.contains(&place) {
                let folded = fold(&text[place.start + 1..place.end - 1]).into();
                Term::Text(Literal { folded, span: span(place) })
            } else {
                Term::Column(column(&words.join("."), headings, mapping)?)
            });
            Ok(Variable::Given(terms.len() as u32 - 1))
        });
        let mut expr = parsed.map_err(|mistake| mistake.problem.at(&span(mistake.place)))?;
        if expr.has(Expr::is_chance) {
            let problem = node.span.error("`where` cannot leave anything to chance");
            return Err(problem.hint("compare columns with numbers or text"));
        }
        expr.rewrite(&mut |part| compare_text(part, &mut terms));
        if let Some(Term::Text(text)) = terms.iter().find(|term| matches!(term, Term::Text(_))) {
            let problem = text.span.error("text can only be compared with a column");
            let hint = "use `==` or `!=`, as in `faction == 'Orks' or faction == 'Elves'`";
            return Err(problem.hint(hint));
        }
        let compared = terms.iter().filter_map(|term| match term {
            Term::Has(at, _) => Some((*at, IndexSet::new())),
            _ => None,
        });
        let words = compared.collect();
        Ok(Self { expr, terms, span: node.span.clone(), words, has_held: false })
    }

    pub fn reads(&self, at: usize) -> bool {
        self.terms.iter().any(|term| matches!(term, Term::Column(read) if *read == at))
    }

    /// Whether a row is wanted. Only the cells that decide it need have numbers.
    pub fn holds(&mut self, rows: &Rows) -> Result<bool, Diagnostic> {
        for (&at, words) in &mut self.words {
            rows.check_worked(at)?;
            words.insert(fold(rows.cell(at)));
        }
        let mut fault = None;
        let read = |name| match term(name).map(|at| &self.terms[at]) {
            Some(Term::Has(at, text)) => f64::from(text.folded == &*fold(rows.cell(*at))),
            Some(Term::Column(at)) => number(rows, *at).unwrap_or_else(|problem| {
                fault.get_or_insert(problem);
                0.0
            }),
            _ => 0.0,
        };
        let value = self.expr.value(&mut Bare::new(Dice::sampling(0), read));
        fault.map_or(Ok(()), Err)?;
        let value = value.map_err(|trouble| {
            let problem = self.span.error(trouble.to_string());
            problem.hint(trouble.remedy()).note(format!("in row {}", rows.number()))
        })?;
        self.has_held |= value != 0.0;
        Ok(value != 0.0)
    }

    /// Warnings of what may be slips, once all the rows are read.
    pub fn review(&self) -> Vec<Diagnostic> {
        let unmatched = |term: &Term| {
            let Term::Has(at, Literal { folded, span }) = term else { return None };
            let words = &self.words[at];
            (*folded != "" && !words.contains(folded.as_str())).then(|| {
                let hint = suggest(folded.as_str(), words.iter().map(String::as_str));
                span.warning(format!("no row has `{folded}` there")).hint(hint)
            })
        };
        let mut warnings: Vec<_> = self.terms.iter().filter_map(unmatched).collect();
        if warnings.is_empty() && !self.has_held {
            let warning = self.span.warning("this `where` holds for no row");
            warnings.push(warning.hint("loosen it, or remove the `include`"));
        }
        warnings
    }
}

/// The text with a name of the same length for each stretch in quotes, and their places. So the
/// parser of formulas can read it. Quotes after a dot are part of a name already.
fn mask_quotes(text: &str) -> (String, Vec<Range<usize>>) {
    let (mut masked, mut places, mut next) = (text.to_owned(), Vec::new(), 0);
    while let Some(start) = text[next..].find(['\'', '"']).map(|at| next + at)
        && let Some(length) = text[start + 1..].find(&text[start..=start])
    {
        next = start + length + 2;
        if !text[..start].ends_with('.') {
            masked.replace_range(start..next, &"_".repeat(next - start));
            places.push(start..next);
        }
    }
    (masked, places)
}

fn column(name: &str, headings: &[Heading], mapping: &Mapping) -> Result<usize, Diagnostic> {
    let key = table::key(name);
    let having = |is_it: &dyn Fn(&Heading) -> bool| -> Vec<usize> {
        (0..headings.len()).filter(|&at| is_it(&headings[at])).collect()
    };
    let mut found = having(&|heading| heading.key == key);
    if found.is_empty() {
        found = having(&|heading| mapping.gives(heading.text.as_str(), key.as_str()));
    }
    match found[..] {
        [at] => Ok(at),
        [] => Err(Diagnostic::unknown("column", name, headings.iter().map(|it| it.key.as_str()))
            .note("text goes in quotes, as in `faction == 'Orks'`")),
        _ => Err(Diagnostic::error(format!("more than one column is `{name}`"))
            .hint("name one by a heading that is its alone")),
    }
}

fn term(name: Variable) -> Option<usize> {
    if let Variable::Given(at) = name { Some(at as usize) } else { None }
}

/// Makes one term of a column that is compared with text.
fn compare_text(part: &mut Expr, terms: &mut [Term]) {
    let Expr::Test(sign @ (Comparison::Equal | Comparison::Unequal), sides) = part else { return };
    let [Expr::Variable(left), Expr::Variable(right)] = **sides else { return };
    let is_equal = *sign == Comparison::Equal;
    for (column, text) in [(left, right), (right, left)] {
        if let Some((column_at, text_at)) = term(column).zip(term(text))
            && let (Term::Column(at), Term::Text(quoted)) = (&terms[column_at], &terms[text_at])
        {
            terms[text_at] = Term::Has(*at, quoted.clone());
            let has = Expr::Variable(text);
            *part = if is_equal { has } else { Expr::Not(has.into()) };
        }
    }
}

fn number(rows: &Rows, at: usize) -> Result<f64, Diagnostic> {
    let cell = rows.cell(at);
    let number = rows.read_number(at, "")?.or_else(|| table::fraction(cell));
    number.or_else(|| table::truth(cell).map(f64::from)).ok_or_else(|| {
        let hint = "fill one in, or rule the row out first, as in `cost != '' and cost < 100`";
        rows.refuse(at, "has no number for `where` to read", hint)
    })
}
