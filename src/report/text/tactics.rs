//! What good play is worth to a team.

use super::layout::{Table, bar, bold};
use crate::analysis::Tactics;
use crate::report::numbers::figure;
use crate::report::tactics::{chance, interval, method, mistake, verdict};

pub(crate) fn tactics(result: &Tactics) -> String {
    let heading =
        format!("{}: tactics for {}\n{}\n", bold(&result.title), result.team, method(result));
    let columns = if result.seed.is_some() { "95% interval" } else { "" };

    let mut policies = Table::new(&["policy", ">chance", columns, ""]);
    for one in &result.policies {
        policies.row([
            one.name.to_string(),
            chance(one.p, one.sampled),
            interval(one.sampled),
            bar(one.p, 30),
        ]);
    }
    let mut actions =
        Table::new(&["character", "action", ">uses", ">chance without it", columns, ""])
            .at_most(60);
    for one in &result.actions {
        let (who, without) =
            ([one.character.to_string(), one.name.to_string()], chance(one.p_without, one.sampled));
        actions.row(who.into_iter().chain([
            figure(one.uses),
            without,
            interval(one.sampled),
            verdict(result, one).into(),
        ]));
    }
    let mistakes: String =
        result.mistakes.iter().map(|one| format!("  {}\n", mistake(result, one))).collect();

    let mut parts = vec![heading, policies.to_string()];
    parts.extend((!result.actions.is_empty()).then(|| actions.to_string()));
    parts.extend((!mistakes.is_empty()).then(|| format!("Where the list loses most:\n{mistakes}")));
    parts.join("\n")
}
