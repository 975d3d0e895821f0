//! The geometry of squares and hexes. It is all in whole numbers, so that a corner is a corner.

use std::ops::Range;

/// A tile or a zone, numbered in reading order.
pub(super) type Place = u16;

/// In these units a square is 2 by 2, and a hex is 2 wide with its rows 3 apart.
type Point = [i64; 2];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tiling {
    Four,
    Six,
    Eight,
}

#[derive(Clone, Copy)]
pub(super) struct Grid {
    pub width: u16,
    pub height: u16,
    pub tiling: Tiling,
}

fn minus([a, b]: Point, [c, d]: Point) -> Point {
    [a - c, b - d]
}

fn dot([a, b]: Point, [c, d]: Point) -> i64 {
    a * c + b * d
}

impl Grid {
    pub fn column_and_row(self, place: Place) -> [i64; 2] {
        [(place % self.width).into(), (place / self.width).into()]
    }

    pub fn place(self, [column, row]: [i64; 2]) -> Option<Place> {
        let is_inside =
            (0..self.width.into()).contains(&column) && (0..self.height.into()).contains(&row);
        is_inside.then(|| (row * i64::from(self.width) + column) as Place)
    }

    /// The places in each row of the square around a tile that holds all within so many steps.
    pub fn square(self, place: Place, steps: u32) -> impl Iterator<Item = Range<usize>> + Clone {
        let ([column, row], steps) = (self.column_and_row(place), i64::from(steps));
        let around = |middle: i64, size: u16| {
            (middle - steps).max(0) as usize..(middle + steps + 1).min(size.into()) as usize
        };
        let (columns, width) = (around(column, self.width), usize::from(self.width));
        around(row, self.height)
            .map(move |row| row * width + columns.start..row * width + columns.end)
    }

    fn row_height(self) -> i64 {
        if self.tiling == Tiling::Six { 3 } else { 2 }
    }

    fn centre(self, place: Place) -> Point {
        let [column, row] = self.column_and_row(place);
        [2 * column + if self.tiling == Tiling::Six { row % 2 } else { 0 }, self.row_height() * row]
    }

    fn tile(self, [x, y]: Point) -> Option<Place> {
        self.place([x.div_euclid(2), y.div_euclid(self.row_height())])
    }

    /// From a tile to each of its neighbours, in reading order.
    fn steps(self) -> &'static [Point] {
        match self.tiling {
            Tiling::Four => &[[0, -2], [-2, 0], [2, 0], [0, 2]],
            Tiling::Six => &[[-1, -3], [1, -3], [-2, 0], [2, 0], [-1, 3], [1, 3]],
            Tiling::Eight => {
                &[[-2, -2], [0, -2], [2, -2], [-2, 0], [2, 0], [-2, 2], [0, 2], [2, 2]]
            }
        }
    }

    pub fn neighbours(self, place: Place) -> impl Iterator<Item = Place> {
        let [x, y] = self.centre(place);
        self.steps().iter().filter_map(move |step| self.tile([x + step[0], y + step[1]]))
    }

    fn length(self, [x, y]: Point) -> u32 {
        let (x, rows) = (x.abs(), y.abs() / self.row_height());
        (match self.tiling {
            Tiling::Four => x / 2 + rows,
            Tiling::Six => rows + (x - rows).max(0) / 2,
            Tiling::Eight => rows.max(x / 2),
        }) as u32
    }

    /// In steps, with nothing in the way.
    #[inline]
    pub fn distance(self, one: Place, other: Place) -> u32 {
        let [columns, rows] = minus(self.column_and_row(one), self.column_and_row(other));
        match self.tiling {
            Tiling::Four => (columns.abs() + rows.abs()) as u32,
            Tiling::Eight => columns.abs().max(rows.abs()) as u32,
            Tiling::Six => self.length(minus(self.centre(one), self.centre(other))),
        }
    }

    /// Whether a segment passes through the inside of a tile: no edge of either separates the two.
    fn cuts(self, from: Point, to: Point, tile: Place) -> bool {
        let (corners, edges): (&[Point], &[Point]) = match self.tiling {
            Tiling::Six => (&[[0, 2], [1, 1], [1, -1]], &[[1, 0], [1, 1], [1, -1]]),
            _ => (&[[1, 1], [1, -1]], &[[1, 0], [0, 1]]),
        };
        let (from, to) = (minus(from, self.centre(tile)), minus(to, self.centre(tile)));
        edges.iter().copied().chain([[to[1] - from[1], from[0] - to[0]]]).all(|axis| {
            let radius = corners.iter().map(|&corner| dot(corner, axis).abs()).max().unwrap_or(0);
            let (start, end) = (dot(from, axis), dot(to, axis));
            start.min(end) < radius && start.max(end) > -radius
        })
    }

    /// Whether the line between two tiles' centres passes through the inside of no wall.
    pub fn is_in_sight(self, one: Place, other: Place, is_wall: impl Fn(Place) -> bool) -> bool {
        let (from, to) = (self.centre(one.min(other)), self.centre(one.max(other)));
        let ([run, rise], height) = (minus(to, from), self.row_height());
        !(from[1] / height..=to[1] / height).any(|row| {
            // Only the columns that the line comes near in this row are looked at.
            let x_at = |y: i64| from[0] + (y.clamp(from[1], to[1]) - from[1]) * run / rise;
            let [a, b] = if rise == 0 {
                [from[0], to[0]]
            } else {
                [-2, 2].map(|dy| x_at(row * height + dy))
            };
            let mut tiles = (a.min(b) / 2 - 1..=a.max(b) / 2 + 1)
                .filter_map(|column| self.place([column, row]));
            tiles.any(|tile| is_wall(tile) && self.cuts(from, to, tile))
        })
    }

    /// The square of the cosine between two directions, with the cosine's sign.
    fn alignment(self, one: Point, other: Point) -> f64 {
        // A hex's units are longer across than down.
        let across = if self.tiling == Tiling::Six { 3 } else { 1 };
        let dot = |[a, b]: Point, other| dot([across * a, b], other) as f64;
        dot(one, other) * dot(one, other).abs() / (dot(one, one) * dot(other, other)).max(1.0)
    }

    /// Whether a tile is within 45° of the way from one to another, or 30° among hexes.
    pub fn is_in_cone(self, [from, towards]: [Place; 2], tile: Place) -> bool {
        let [way, to_tile] = [towards, tile].map(|to| minus(self.centre(to), self.centre(from)));
        self.alignment(way, to_tile) >= if self.tiling == Tiling::Six { 0.75 } else { 0.5 }
    }

    /// Whether the line from one tile through another passes through a third.
    pub fn is_in_line(self, [from, towards]: [Place; 2], tile: Place) -> bool {
        let (start, far) = (self.centre(from), i64::from(self.width) + i64::from(self.height));
        let way = minus(self.centre(towards), start);
        tile != from && self.cuts(start, [start[0] + far * way[0], start[1] + far * way[1]], tile)
    }

    /// The tile after `now` that is a step further from `origin`, or a step nearer, and best keeps to
    /// the line through `start`. `None` if that is off the grid.
    pub fn step_along(
        self,
        [origin, start]: [Place; 2],
        now: Place,
        is_away: bool,
    ) -> Option<Place> {
        let origin = self.centre(origin);
        let (way, here) = (minus(self.centre(start), origin), minus(self.centre(now), origin));
        let wanted = self.length(here).checked_add_signed(if is_away { 1 } else { -1 })?;
        let next = self.steps().iter().map(|step| [here[0] + step[0], here[1] + step[1]]);
        let next = next.filter(|&next| self.length(next) == wanted);
        let best =
            next.min_by(|&a, &b| self.alignment(way, b).total_cmp(&self.alignment(way, a)))?;
        self.tile([origin[0] + best[0], origin[1] + best[1]])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TILINGS: [Tiling; 3] = [Tiling::Four, Tiling::Six, Tiling::Eight];

    #[test]
    fn distance_is_the_fewest_steps() {
        for grid in TILINGS.map(|tiling| Grid { width: 7, height: 6, tiling }) {
            for (one, other) in (0..42 * 42).map(|at| (at / 42, at % 42)).filter(|it| it.0 != it.1)
            {
                let nearest = grid.neighbours(one).map(|next| grid.distance(next, other)).min();
                assert_eq!(nearest, Some(grid.distance(one, other) - 1));
            }
        }
    }

    #[test]
    fn sight_misses_no_wall_that_the_line_cuts() {
        for grid in TILINGS.map(|tiling| Grid { width: 6, height: 5, tiling }) {
            for [one, other, wall] in (0..27_000).map(|at| [at / 900, at / 30 % 30, at % 30]) {
                let is_cut = grid.cuts(grid.centre(one), grid.centre(other), wall);
                assert_eq!(grid.is_in_sight(one, other, |tile| tile == wall), !is_cut);
            }
        }
    }

    #[test]
    fn touching_a_corner_does_not_block() {
        let grid = Grid { width: 4, height: 3, tiling: Tiling::Eight };
        let blockers = |to| {
            (1..to).filter(|&wall| !grid.is_in_sight(0, to, |it| it == wall)).collect::<Vec<_>>()
        };
        assert_eq!([blockers(10), blockers(7), blockers(6)], [vec![5], vec![1, 6], vec![1, 5]]);
    }
}
