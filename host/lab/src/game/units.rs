//! Amounts of items.

use std::collections::BTreeMap;

use bardo::{Stack, Text};
use serde::Serialize;

/// A number of units for each item. None is 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Units(BTreeMap<Text, i64>);

impl Units {
    /// Adds units of one item, or takes them away.
    pub fn add(&mut self, item: &Text, units: impl Into<i64>) {
        let sum = self.0.entry(item.clone()).or_default();
        *sum = sum.saturating_add(units.into());
        if *sum == 0 {
            self.0.remove(item);
        }
    }

    /// Adds every stack.
    pub fn add_stacks(&mut self, stacks: &[Stack]) {
        stacks.iter().for_each(|stack| self.add(&stack.item, stack.quantity));
    }

    /// Adds all of `other`, so many times.
    pub fn add_all(&mut self, other: &Self, times: i64) {
        other.iter().for_each(|(item, units)| self.add(item, units.saturating_mul(times)));
    }

    /// Each item, with its units.
    pub fn iter(&self) -> impl Iterator<Item = (&Text, i64)> {
        self.0.iter().map(|(item, units)| (item, *units))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn total(&self) -> u64 {
        self.0.values().fold(0, |sum, units| sum.saturating_add_signed(*units))
    }
}
