//! What the name of a row says about it, in the languages of common spreadsheets.

/// What a row may give of the others.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Figure {
    Sum,
    Mean,
    Median,
    Least,
    Most,
    Count,
    Deviation,
}

/// How likely a name is to be that of a summary, and not that of a fighter.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Sound {
    /// `Max`, or `Average Joe`.
    Personal,
    /// `Red total`, but also `Total Eclipse`.
    Likely,
    /// No name at all, which no fighter has.
    Nameless,
    /// `Total`.
    Plain,
}

#[derive(Clone, Copy)]
pub(super) struct Label {
    pub figure: Figure,
    pub sound: Sound,
}

impl Label {
    pub fn of(name: &str) -> Option<Self> {
        let words = || name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
        let (word, figure) = words().find_map(|word| Some((word, figure(word)?)))?;
        let is_filler = |word: &str| FILLERS.iter().any(|it| word.eq_ignore_ascii_case(it));
        let is_alone = words().filter(|other| !is_filler(other)).count() == 1
            && !name.contains(|c: char| c.is_ascii_digit());
        let is_a_name = ["max", "min", "count"].iter().any(|it| word.eq_ignore_ascii_case(it));
        let sound = match figure {
            _ if is_a_name && is_alone => Sound::Personal,
            _ if is_a_name => return None,
            _ if is_alone => Sound::Plain,
            Figure::Sum => Sound::Likely,
            _ if words().next_back() == Some(word) => Sound::Likely,
            _ => Sound::Personal,
        };
        Some(Self { figure, sound })
    }
}

/// Words that add nothing to `total` or `average`.
const FILLERS: [&str; 9] =
    ["grand", "sub", "overall", "all", "of", "dev", "standard", "général", "general"];

fn figure(word: &str) -> Option<Figure> {
    // Every row of a large roster comes through here, so the usual word takes no allocation.
    let (mut buffer, lower);
    let word = if word.is_ascii() {
        buffer = [0; 16];
        let letters = buffer.get_mut(..word.len())?;
        letters.copy_from_slice(word.as_bytes());
        letters.make_ascii_lowercase();
        std::str::from_utf8(letters).ok()?
    } else {
        lower = word.to_lowercase();
        &lower
    };
    Some(match word {
        "total" | "totals" | "subtotal" | "sum" | "sums" | "summe" | "zwischensumme" | "gesamt"
        | "gesamtsumme" | "insgesamt" | "ergebnis" | "gesamtergebnis" | "somme" | "somma"
        | "soma" | "suma" | "summa" | "totale" | "totales" | "totaux" | "totaal" | "totalt"
        | "razem" | "celkem" | "toplam" | "итог" | "итого" | "всего" | "сумма" | "合计"
        | "合計" | "总计" | "小计" | "小計" | "합계" | "σ" => Figure::Sum,
        "average" | "averages" | "avg" | "mean" | "mittelwert" | "durchschnitt" | "moyenne"
        | "media" | "média" | "promedio" | "gemiddelde" | "średnia" | "среднее" | "平均"
        | "平均值" | "평균" | "ø" => Figure::Mean,
        "median" | "médiane" | "mediana" => Figure::Median,
        "min" | "minimum" | "lowest" => Figure::Least,
        "max" | "maximum" | "highest" => Figure::Most,
        "count" | "anzahl" => Figure::Count,
        "std" | "stdev" | "stddev" | "sd" | "deviation" => Figure::Deviation,
        _ => return None,
    })
}
