//! Numbers for distinct rows of words, which are kept end to end.

/// A row's place in [`Rows::words`] takes the low bits of its slot, and its hash the rest.
const PLACE_BITS: u32 = 40;
const PLACE: u64 = (1 << PLACE_BITS) - 1;
const EMPTY: u64 = 0;

/// A look-up reads one slot and one row, and adding a row allocates nothing of its own. hashbrown's
/// `HashTable` keeps its tags apart from its slots, and takes a fifth more instructions and cache misses.
pub(super) struct Rows {
    /// Each row, after its number and its length.
    words: Vec<u32>,
    /// By number, where each row begins.
    places: Vec<usize>,
    /// A power of two of them, at most half of which are taken.
    slots: Vec<u64>,
}

impl Default for Rows {
    fn default() -> Self {
        Self { words: Vec::new(), places: Vec::new(), slots: vec![EMPTY; 64] }
    }
}

#[inline]
fn hash(row: &[u32]) -> u64 {
    const ODD: u64 = 0xf135_7aea_2e62_a9c5;
    let sum = row.iter().fold(1_u64, |sum, &word| sum.wrapping_add(word.into()).wrapping_mul(ODD));
    let mixed = (sum ^ sum >> 32).wrapping_mul(ODD);
    mixed ^ mixed >> 32
}

impl Rows {
    pub fn len(&self) -> usize {
        self.places.len()
    }

    #[inline]
    pub fn get(&self, number: u32) -> &[u32] {
        self.at(self.places[number as usize])
    }

    #[inline]
    fn at(&self, place: usize) -> &[u32] {
        &self.words[place..][..self.words[place - 1] as usize]
    }

    /// The number of a row, or else the slot where it would go.
    #[inline(always)]
    fn seek(&self, row: &[u32], hash: u64) -> Result<u32, usize> {
        let mask = self.slots.len() - 1;

        let mut at = hash as usize & mask;
        while self.slots[at] != EMPTY {
            let place = (self.slots[at] & PLACE) as usize;
            if (self.slots[at] ^ hash) <= PLACE && self.at(place) == row {
                return Ok(self.words[place - 2]);
            }
            at = (at + 1) & mask;
        }
        Err(at)
    }

    pub fn find(&self, row: &[u32]) -> Option<u32> {
        self.seek(row, hash(row)).ok()
    }

    /// The number of a row, and whether it is new.
    #[inline]
    pub fn insert(&mut self, row: &[u32]) -> (u32, bool) {
        let hash = hash(row);
        let at = match self.seek(row, hash) {
            Ok(number) => return (number, false),
            Err(at) => at,
        };
        let (number, place) = (self.places.len() as u32, self.words.len() + 2);
        self.slots[at] = hash & !PLACE | place as u64;
        self.places.push(place);
        self.words.extend([number, row.len() as u32]);
        self.words.extend_from_slice(row);
        if self.places.len() * 2 > self.slots.len() {
            self.grow();
        }
        (number, true)
    }

    #[cold]
    fn grow(&mut self) {
        let mut slots = vec![EMPTY; self.slots.len() * 2];
        let mask = slots.len() - 1;
        for &place in &self.places {
            let hash = hash(self.at(place));
            let mut at = hash as usize & mask;
            while slots[at] != EMPTY {
                at = (at + 1) & mask;
            }
            slots[at] = hash & !PLACE | place as u64;
        }
        self.slots = slots;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_row_keeps_its_number_as_the_table_grows() {
        let row = |number: u32| vec![number / 7; 1 + number as usize % 7];
        let mut rows = super::Rows::default();
        for is_new in [true, false] {
            for number in 0..5_000 {
                assert_eq!(rows.insert(&row(number)), (number, is_new));
                assert_eq!(rows.get(number), row(number));
            }
        }
    }
}
