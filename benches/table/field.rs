//! Two armies that march at each other across a square map, with a forest here and there.

/// How many there are a side, and how many tiles the map has a side.
pub const SIZES: [(usize, usize); 2] = [(500, 100), (50, 32)];

/// Its file. Each army fills as many columns as it needs, along its own edge.
pub fn text((side, width): (usize, usize)) -> String {
    let depth = side.div_ceil(width);
    let tile = |column: usize, row: usize| match column {
        _ if column < depth => 'R',
        _ if column >= width - depth => 'B',
        _ if (7 * column + 13 * row).is_multiple_of(11) => 'f',
        _ => '.',
    };
    let row = |row| (0..width).map(|column| tile(column, row)).chain(['\n']).collect::<String>();
    let grid: String = (0..width).map(row).collect();
    format!(
        "mode = 'battle'
        map = {{ neighbours = 8, grid = \'\'\'{grid}\'\'\' }}
        terrain.forest = {{ symbol = 'f', cost = 2 }}
        class.soldier = {{ health = 20, move = 4, melee = 'd6', aim = 'nearest' }}
        character = [
          {{ name = 'Red', class = 'soldier', team = 'red', at = 'R', count = {side} }},
          {{ name = 'Blue', class = 'soldier', team = 'blue', at = 'B', count = {side} }},
        ]"
    )
}
