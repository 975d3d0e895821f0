//! Triggers that could fire in no fight at all, whoever else were in it.

use super::Linker;
use super::lints::is_one_of;
use crate::base::fold;
use crate::input::document::{Node, Table, Value};

/// The events that come when a fight is over.
const AFTERWARDS: [&str; 2] = ["encounter end", "rest"];

/// The events at which the stunned fire nothing, not even what a status lends them.
const LOST_ON_THE_STUNNED: [&str; 7] =
    ["acts", "hit", "miss", "kill", "attacked", "struck", "dodge"];

/// Whether an event is another's, which the stunned never answer.
fn is_anothers(on: &Node) -> bool {
    let on = fold(on.as_str().unwrap_or_default());
    on.starts_with("ally") || on.starts_with("enemy")
}

impl Linker {
    /// Refuses an action that waits for the end of a fight, and then needs an enemy.
    pub(super) fn lint_trigger(&mut self, action: &Table) {
        let target = action.get("target");
        if let Some(on) = action.get("on").filter(|on| is_one_of(Some(on), &AFTERWARDS))
            && action.enabled("fallen").is_none()
            && (target.is_none() || is_one_of(target, &["enemy"]))
        {
            let message = "this can never fire: when a fight is over, there is no enemy to target";
            let hint = "write `target = \"self\"` or `\"ally\"`; or strike at an earlier event, \
                        such as `on = \"round end\"`";
            self.doubt(target.unwrap_or(on).span.error(message).hint(hint));
        }
    }

    /// Refuses the triggers that a status lends, and that its own stun rules out.
    pub(super) fn lint_stunned_triggers(&mut self, status: &Table) {
        let holds = |it: &Node| matches!(it.value, Value::Bool(true)) || it.number() == Some(1.0);
        let actions = status.enabled("actions").filter(|_| status.get("stun").is_some_and(holds));
        for action in actions.into_iter().flat_map(Node::entries) {
            let Ok((keys, _)) = self.look_up("action", action) else { continue };
            let is_lost = |on: &&Node| is_anothers(on) || is_one_of(Some(on), &LOST_ON_THE_STUNNED);
            if let Some(on) = keys.get("on").filter(is_lost) {
                let message = format!("this can never fire: the stunned do not answer {on}");
                let hint = "a status that stuns can lend triggers on the clock, such as \
                            `on = \"turn end\"`, on `\"hurt\"`, `\"damaged\"` and `\"out\"`; or remove its `stun`";
                self.doubt(action.span.error(message).hint(hint));
            }
        }
    }
}
