//! One player's part of a game's save, and what orders do to it.

use bardo::{Answer, ItemOrder, OrderCause, Short, Stack, Text, command};

use super::{Pack, Units};

/// The items that began or ended in one inventory.
#[derive(Clone, Debug, Default)]
pub struct Books {
    /// What the player found, less what they used up and what `take` removed.
    pub found: Units,
    /// All that `give` orders brought, whether or not it fitted.
    pub gifts: Units,
    /// What deaths that left no grave removed.
    pub destroyed: Units,
}

/// A player's items, with the number, the world and the shorts. A save is a clone of it.
#[derive(Clone, Debug)]
pub struct Inventory {
    /// What the player carries.
    pub pack: Pack,
    key: Text,
    number: u64,
    world: Option<Text>,
    shorts: Vec<Short>,
    is_asking: bool,
    books: Books,
}

impl Inventory {
    /// That of a new player, with room for `slots` stacks.
    pub fn new(key: impl Into<Text>, slots: usize) -> Self {
        let (number, world, shorts, is_asking, books) = Default::default();
        Self { pack: Pack::new(slots), key: key.into(), number, world, shorts, is_asking, books }
    }

    /// The last order that was applied.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// What began and ended here.
    pub fn books(&self) -> &Books {
        &self.books
    }

    /// The player comes by new items, and takes what fits.
    pub fn find(&mut self, stack: &Stack) {
        self.books.found.add(&stack.item, self.pack.add(stack));
    }

    /// The player uses items up.
    pub fn spend(&mut self, stack: &Stack) {
        self.books.found.add(&stack.item, -i64::from(self.pack.remove(stack)));
    }

    /// Applies the order if it is the next. Returns whether the game must [`ask`](Self::ask).
    #[must_use]
    pub fn hear(&mut self, order: &ItemOrder) -> bool {
        if self.is_asking {
            return false;
        }
        let is_same_world = self.world.as_ref().is_none_or(|world| *world == order.world);
        if is_same_world && order.order == self.number + 1 {
            self.apply(order);
        }
        !is_same_world || order.order > self.number
    }

    fn apply(&mut self, order: &ItemOrder) {
        let mut short = Vec::new();
        for stack in order.add.iter().chain(&order.remove).flat_map(|stacks| stacks.iter()) {
            let done =
                if order.cause.adds() { self.pack.add(stack) } else { self.pack.remove(stack) };
            match (order.cause, &order.grave) {
                (OrderCause::Give, _) => self.books.gifts.add(&stack.item, stack.quantity),
                (OrderCause::Take, _) => self.books.found.add(&stack.item, -i64::from(done)),
                (OrderCause::Death, None) => self.books.destroyed.add(&stack.item, done),
                _ => {}
            }
            let mut rest = stack.clone();
            rest.quantity -= done;
            short.extend((rest.quantity > 0).then_some(rest));
        }
        if !short.is_empty() {
            self.shorts.push(Short::new(order.order, short));
        }
        (self.number, self.world) = (order.order, Some(order.world.clone()));
    }

    /// The question to send. Orders are left alone until it is [`answered`](Self::answered).
    pub fn ask(&mut self) -> command::Orders {
        self.is_asking = true;
        let mut question = command::Orders::new(&self.key, self.number);
        question.world.clone_from(&self.world);
        question
    }

    /// Whether a question has had no answer yet.
    pub fn is_asking(&self) -> bool {
        self.is_asking
    }

    /// Takes the answer to the latest question.
    pub fn answered(&mut self, answer: &Answer) {
        let Answer::Orders { orders, from, world, mismatch, .. } = answer else { return };
        if !std::mem::take(&mut self.is_asking) {
            return;
        }
        (self.number, self.world) = (*from, Some(world.clone()));
        if *mismatch {
            self.shorts.clear();
        }
        // A gap is noticed again with the next order.
        orders.iter().for_each(|order| _ = self.hear(order));
    }

    /// What to send once this state is on the disk.
    pub fn saved(&self) -> command::Saved {
        let mut saved = command::Saved::new(&self.key, self.number);
        saved.world.clone_from(&self.world);
        saved.short = (!self.shorts.is_empty()).then(|| self.shorts.clone());
        saved
    }

    /// Forgets the shorts up to an order that Bardo has booked.
    pub fn booked(&mut self, order: u64) {
        self.shorts.retain(|short| short.order > order);
    }
}
