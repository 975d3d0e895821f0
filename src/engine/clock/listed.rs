//! `turn_order = "listed"`: as in the file, round after round.

use super::order::Order;

pub(super) struct Listed;

impl Order for Listed {}
