//! The built-in mechanics. Each uses only [`crate::extend`], as one in another crate would.

mod actions;
mod anger;
mod boost;
mod cards;
pub(crate) mod cauldron;
mod damage_taken;
mod decks;
mod defend;
mod defense;
mod drain_defender;
pub(crate) mod fireballs;
mod formulas;
pub(crate) mod gifts;
mod guard;
mod melee;
mod orders;
mod recover;
mod restore;
mod revive;
mod sneak_attack;
mod space;
mod special;
mod statuses;
#[cfg(test)]
mod story;
mod stun;
mod takes;
mod taunt;
#[cfg(test)]
mod tests;

/// This is the order within each phase, so it is part of the rules: `special` multiplies before
/// `boost`, a guard cuts before a shield soaks, and actions are tried before a fireball.
pub(crate) fn register(rules: &mut crate::extend::Rules) {
    orders::register(rules);
    formulas::register(rules);
    decks::register(rules);
    taunt::register(rules);
    special::register(rules);
    takes::register(rules);
    guard::register(rules);
    damage_taken::register(rules);
    defense::register(rules);
    defend::register(rules);
    actions::register_endings(rules);
    statuses::register(rules);
    stun::register(rules);
    revive::register(rules);
    recover::register(rules);
    drain_defender::register(rules);
    restore::register(rules);
    space::register(rules);
    actions::register(rules);
    cards::register(rules);
    gifts::register(rules);
    anger::register(rules);
    boost::register(rules);
    sneak_attack::register(rules);
    fireballs::register(rules);
    melee::register(rules);
    cards::register_last_resort(rules);
    space::register_last_resort(rules);
    cauldron::register(rules);
}
