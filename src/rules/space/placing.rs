//! Putting fighters on the map: as a fight begins, as they are summoned, and as they are raised.

use foldhash::HashSet;

use super::board::Board;
use super::grid::Place;
use super::index::is_taken;
use super::keys::At;
use super::layout::Layout;
use crate::extend::*;

/// Who has no place, what is wrong, and the remedy.
type Misplaced = (usize, [String; 2]);

/// The place of each in a lineup. Those who name one tile have it first, and the rest fill their marks.
fn places(layout: &Layout, lineup: &[Option<&At>]) -> Result<Vec<Place>, Misplaced> {
    let (mut places, mut taken) = (vec![0; lineup.len()], HashSet::default());
    let mut order: Vec<_> = (0..lineup.len()).collect();
    order.sort_by_key(|&who| lineup[who].is_some_and(|at| at.words.len() == 1));
    // Copies come one after another, and go on from where the last one stopped.
    let (mut last, mut free) = (None, Vec::new().into_iter());
    for who in order {
        let Some(at) = lineup[who] else {
            let hint =
                "give it an `at`, or its encounter one; to fight without the map, remove `[map]`";
            return Err((who, ["has no place on the map".into(), hint.into()]));
        };
        if last.replace(std::ptr::from_ref(at)) != Some(std::ptr::from_ref(at)) || !layout.is_grid()
        {
            let found = layout.find(&at.words);
            free = found
                .map_err(|[what, hint]| (who, [format!("cannot start there: {what}"), hint]))?
                .into_iter();
        }
        places[who] = free.find(|&place| !layout.is_grid() || taken.insert(place)).ok_or_else(|| {
            let hint = "a tile holds one fighter: put that mark on more tiles, or start some elsewhere";
            (who, ["has too few tiles to start on".into(), hint.into()])
        })?;
    }
    Ok(places)
}

pub(super) fn check(lineup: Lineup<At>, encounter: u32, linker: &mut Linker) {
    let Some(board) = linker.space::<Board>(encounter) else { return };
    let keys: Vec<_> = lineup.iter().map(|fighter| fighter.1).collect();
    if let Err((who, [what, hint])) = places(&board.layout, &keys) {
        let site = keys[who].map_or(&board.site, |at| &at.site);
        linker.refuse_at(site, format!("`{}` {what}", lineup[who].0), hint);
    }
}

pub(super) fn place_everyone(mut everyone: Rule<&Combatant>) {
    everyone.on(Moment::FightStart, |_, fight| {
        if fight.rank(fight.me()) == 0 {
            fight.with_space(set_out);
        }
    });
}

fn set_out(board: &Board, fight: &mut Fight) {
    let seats: Vec<_> = fight.fighters().collect();
    let lineup: Vec<_> = seats.iter().map(|&seat| fight.key(seat)).collect();
    match places(&board.layout, &lineup) {
        Ok(places) => seats.into_iter().zip(places).for_each(|(seat, place)| {
            fight.as_fighter(seat, |fight| board.put(place, fight));
        }),
        Err((who, [what, hint])) => {
            fight.as_fighter(seats[who], |fight| fight.fail(format!("a fighter {what}; {hint}")))
        }
    }
}

/// What a terrain gave ends with the fight.
pub(super) fn clear_away(mut everyone: Rule<&Combatant>) {
    everyone.on(Moment::FightEnd, |_, fight| _ = fight.with_space(Board::lift));
}

pub(super) fn place_summons(mut everyone: Rule<&Combatant>) {
    everyone.on(Moment::Enter, |_, fight| {
        let Some(summoner) = fight.summoner() else { return };
        fight.with_space(|board: &Board, fight| {
            board.put(nearest_free(board, board.place(summoner, fight), fight), fight);
        });
    });
}

/// Someone may have stepped onto the tile of one who was out.
pub(super) fn make_room(mut everyone: Rule<&Combatant>) {
    everyone.on(Moment::Hit, |_, fight| {
        if let Some(target) =
            fight.other().filter(|&it| fight.is_standing(it) && !fight.is_harmful())
        {
            fight.as_fighter(target, |fight| fight.with_space(step_aside));
        }
    });
}

/// Moves me to the nearest free tile, if I share mine.
pub(super) fn step_aside(board: &Board, fight: &mut Fight) {
    let here = board.place(fight.me(), fight);
    if is_taken(board, here, fight, |_, _| true) {
        board.put(nearest_free(board, here, fight), fight);
        board.tell(true, fight);
    }
}

/// By steps, and then in reading order. On a map that is full, it is the place itself.
fn nearest_free(board: &Board, start: Place, fight: &mut Fight) -> Place {
    let (mut ring, mut seen) = (vec![start], HashSet::from_iter([start]));
    while !ring.is_empty() {
        let is_free = |&place: &Place| !is_taken(board, place, fight, |_, _| true);
        if let Some(free) = ring.iter().copied().filter(is_free).min() {
            return free;
        }
        let next = ring.iter().flat_map(|&place| &board.neighbours[usize::from(place)]);
        ring = next.copied().filter(|&place| seen.insert(place)).collect();
    }
    start
}
