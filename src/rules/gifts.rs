//! Coming by something in the middle of a run: an action's `give`, and an encounter's `reward`.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::extend::*;

/// An item, or a list of them, for the target to keep for the rest of the run.
#[derive(Component, Clone, Deserialize, JsonSchema)]
struct Give(Vec<Gift>);

const GIVES: Capability = Capability::new("gives");

/// Some encounter has a reward.
pub(crate) const REWARDS: Capability = Capability::new("rewards");

/// The task of drawing so many different gifts, and having the party take one.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Reward {
    pub offer: usize,
    pub from: Arc<[Gift]>,
}

/// The task of taking one.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Take(Gift, Seat);

pub(super) fn register(rules: &mut Rules) {
    rules.component::<Give>("give").attacks_only().link(|_, linker| linker.can(GIVES));
    rules
        .for_everyone("gifts")
        .transparent()
        .system_if(REWARDS, Phase::Resume, choose_reward)
        .system_if(GIVES, Phase::Effect, give);
}

fn give(mut everyone: Rule<&Combatant>) {
    everyone.on(Moment::Hit, |_, fight| {
        if let Some((Give(gifts), target)) = fight.attack_key(fight.nature()).zip(fight.other()) {
            gifts.iter().for_each(|&gift| hand_over(gift, target, false, fight));
        }
    });
}

fn hand_over(gift: Gift, seat: Seat, reward: bool, fight: &mut Fight) {
    fight.give(seat, gift);
    fight.log(|fight| Given { name: fight.who(seat), gift: fight.gift_name(gift), reward });
}

impl Reward {
    /// Puts it to the first who stands and has a policy of its own, or else the first who stands.
    pub fn present(&self, fight: &mut Fight) {
        let chooser = fight.standing().find(|&seat| fight.has_a_policy(seat));
        if let Some(chooser) = chooser.or_else(|| fight.standing().next()) {
            fight.as_fighter(chooser, |fight| fight.queue(self.clone()));
        }
    }

    /// What a menu calls taking a gift.
    pub fn option(gift: &Name) -> Name {
        format!("take {}", gift.as_str()).into()
    }

    /// Those on offer, as listed. Each set of them is as likely as any other.
    fn draw(&self, dice: &mut Dice) -> Vec<Gift> {
        let mut drawn = Vec::with_capacity(self.offer);
        for (at, &gift) in self.from.iter().enumerate() {
            let (wanted, left) = (self.offer - drawn.len(), self.from.len() - at);
            if wanted == left || wanted > 0 && dice.chance(wanted as f64 / left as f64) {
                drawn.push(gift);
            }
        }
        drawn
    }
}

fn choose_reward(mut everyone: Rule<&Combatant>) {
    everyone.take_up(|_, fight, reward: Reward| {
        let drawn = reward.draw(fight.dice());
        fight.log(|fight| Offered {
            rewards: drawn.iter().map(|&gift| fight.gift_name(gift)).collect(),
        });
        let takers: Seats = fight.standing().collect();
        let options = |gift| takers.iter().map(move |&seat| (Take(gift, seat), Some(seat)));
        let name = |fight: &Fight, take: &Take| Reward::option(&fight.gift_name(take.0));
        fight.ask(drawn.into_iter().flat_map(options), name);
    });
    everyone.take_up(|_, fight, Take(gift, seat)| hand_over(gift, seat, true, fight));
}

#[derive(Serialize)]
struct Offered {
    rewards: Vec<Name>,
}

impl Narrate for Offered {
    const TYPE: &'static str = "rewards";

    fn narrate(&self, _: Voice) -> String {
        let names: Vec<_> = self.rewards.iter().map(Name::to_string).collect();
        format!("\nOn offer: {}", names.join(", "))
    }
}

#[derive(Serialize)]
struct Given {
    name: Who,
    gift: Name,
    reward: bool,
}

impl Narrate for Given {
    const TYPE: &'static str = "gift";

    fn narrate(&self, _: Voice) -> String {
        match self.reward {
            true => format!("{} {}", self.name.does("take", "takes"), self.gift),
            false => format!("  {} {}", self.name.does("get", "gets"), self.gift),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::rules::story::{battle, duel};

    #[test]
    fn an_item_that_is_given_twice_works_twice() {
        let smith = "actions = [{ give = 'mail', uses = 2 }, { damage = 50 }], stats.armour = 0";
        let story = duel(3, smith, "stats.armour = 1")
            .with("item.mail = { stats.armour = 2, damage_taken = 'blow - 10' }")
            .told();
        assert_eq!((story.damage_by("A"), story.stat("B", "armour")), (vec![30.0], 5.0));
    }

    #[test]
    fn the_stats_of_a_gift_read_each_other_in_any_order() {
        let story = duel(1, "actions = [{ give = 'ring' }]", "stats = { power = 0, mana = 0 }")
            .with("item.ring.stats = { power = 'mana + 1', mana = 5 }");
        assert_eq!(story.told().stat("B", "power"), 6.0);
    }

    #[test]
    fn whoever_can_be_given_an_item_must_have_what_it_reads() {
        let given = |bearer| {
            duel(2, "actions = [{ give = 'wand' }]", bearer)
                .with("item.wand = { stats.charge = 1, damage_taken = 'blow - wits - charge' }")
        };
        assert_eq!(given("stats.wits = 1").told().stat("B", "charge"), 2.0);
        let error = given("").with("class.sage.stats.wits = 1").error();
        assert!(error.contains("`B` has no stat `wits`"), "{error}");
    }

    #[test]
    fn the_list_takes_the_first_listed_on_offer_for_the_first_who_stands() {
        let hero = "melee = '100 + might', stats.might = 0";
        let story = battle(1, &["health = 0, stats.might = 0", hero], &[])
            .with("item = { charm = {}, axe.stats.might = 1, maul.stats.might = 10 }")
            .with("encounter = [{ repeat = 3, enemies = 'extra', reward = { offer = 2, from = ['charm', 'axe', 'maul'] } }]");
        assert_eq!(story.rolls("0 0").damage_by("B"), [100.0, 101.0, 102.0]);
    }

    #[test]
    fn an_action_is_a_card_to_one_who_has_cards() {
        for (hero, blows) in [
            ("melee = 100", ["A melee extra", "A smite extra"]),
            ("actions = [{ name = 'stab', damage = 100 }]", ["A stab extra", "A smite extra"]),
            ("cards.jab = 1", ["A jab extra", "A smite extra"]),
        ] {
            let story = battle(1, &[hero], &[])
                .with("action = { jab = { damage = 100, when = 'encounter == 1' }, smite.damage = 100 }")
                .with("encounter = [{ repeat = 2, enemies = 'extra', reward.from = 'smite' }]");
            assert_eq!(story.told().blows(), blows);
        }
    }

    #[test]
    fn a_long_run_can_offer_many_cards() {
        let cards: Vec<_> = (0..60).map(|at| format!("c{at}")).collect();
        let actions: String =
            cards.iter().map(|it| format!("action.{it}.damage = 100\n")).collect();
        let story = battle(1, &["cards.c0 = 1"], &[]).with(&actions).with(&format!(
            "encounter = [{{ repeat = 70, enemies = 'extra', reward.from = {cards:?} }}]"
        ));
        assert_eq!(story.seeded(1).blows().len(), 70);
    }

    #[test]
    fn enemies_are_drawn_for_each_fight() {
        let hero = "actions = [{ targets = 'all', damage = 100 }]";
        let story = battle(1, &[hero], &[])
            .with("class.imp.health = 1")
            .with("encounter = [{ repeat = 2, enemies.imp = 'd2 + encounter' }, { enemies.one_of = [{ imp = 3 }, 'extra'] }]");
        let blows = story.rolls("1 2 2").blows();
        assert_eq!((blows.len(), &*blows[6]), (2 + 4 + 1, "A action extra"));
    }

    #[test]
    fn mistakes_are_named_at_their_place() {
        for (keys, message) in [
            ("reward = { offer = 2, from = ['axe', 'axe'] }", "offers 2 of its 1 different"),
            ("reward.from = 'ax'", "unknown item or action `ax`"),
            ("repeat = 0", "from 1 to 1,000"),
        ] {
            let stage = battle(1, &[""], &[]).with("item.axe = {}");
            let error =
                stage.with(&format!("encounter = [{{ enemies = 'extra', {keys} }}]")).error();
            assert!(error.contains(message) && error.contains("story.toml:"), "{error}");
        }
    }
}
