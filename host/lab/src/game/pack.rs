//! Stacks in numbered slots.

use bardo::{Stack, Stacks};

const MAX_STACK: u32 = 99;

/// What a player carries or a chest holds. Every stack has a `slot`.
#[derive(Clone, Debug, Default)]
pub struct Pack {
    slots: usize,
    stacks: Vec<Stack>,
}

fn is_same_kind(a: &Stack, b: &Stack) -> bool {
    a.item == b.item && a.data == b.data
}

impl Pack {
    /// An empty one with room for so many stacks.
    pub fn new(slots: usize) -> Self {
        Self { slots, stacks: Vec::new() }
    }

    /// Its contents.
    pub fn stacks(&self) -> &[Stack] {
        &self.stacks
    }

    /// Its contents, for a report.
    pub fn view(&self) -> Stacks {
        self.stacks.as_slice().into()
    }

    /// Adds to the stack's own slot if that is free, and else anywhere. Returns the units that fit.
    pub fn add(&mut self, stack: &Stack) -> u32 {
        let mut left = stack.quantity;
        if stack.slot.is_some() {
            left -= self.fill_slot(stack.clone(), left);
        }
        for held in self.stacks.iter_mut().filter(|held| is_same_kind(held, stack)) {
            let added = left.min(MAX_STACK - held.quantity);
            held.quantity += added;
            left -= added;
        }
        for slot in 1..=self.slots {
            if left == 0 || self.stacks.len() == self.slots {
                break;
            }
            left -= self.fill_slot(stack.clone().with_slot(format!("main:{slot}")), left);
        }
        stack.quantity - left
    }

    fn fill_slot(&mut self, mut stack: Stack, offered: u32) -> u32 {
        let is_taken = self.stacks.iter().any(|held| held.slot == stack.slot);
        if offered == 0 || is_taken || self.stacks.len() == self.slots {
            return 0;
        }
        stack.quantity = offered.min(MAX_STACK);
        self.stacks.push(stack);
        offered.min(MAX_STACK)
    }

    /// Removes from the stack's own slot first. Returns the units that were there.
    pub fn remove(&mut self, stack: &Stack) -> u32 {
        let mut left = stack.quantity;
        for in_slot in [true, false] {
            let is_meant = |held: &&mut Stack| {
                is_same_kind(held, stack) && (held.slot == stack.slot) == in_slot
            };
            for held in self.stacks.iter_mut().filter(is_meant) {
                let removed = left.min(held.quantity);
                held.quantity -= removed;
                left -= removed;
            }
        }
        self.stacks.retain(|held| held.quantity > 0);
        stack.quantity - left
    }

    /// Moves as much of a stack as is here and fits there.
    pub fn move_to(&mut self, other: &mut Self, stack: &Stack) {
        let mut moving = stack.clone();
        moving.quantity = self.remove(stack);
        moving.quantity -= other.add(&moving);
        self.add(&moving);
    }
}
