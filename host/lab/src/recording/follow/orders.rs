//! Which of a replay's item orders the recorded game's numbers stand for.

use std::collections::BTreeMap;

use bardo::{ItemOrder, Op, Short, Text};
use serde::Deserialize;
use serde_json::Value;

use crate::driving::named_order;

/// One player's orders.
struct Numbers {
    /// The last number on each side, recorded and replayed, after each step that had an order.
    marks: Vec<[u64; 2]>,
    /// The replay's order with the same cause in the same step, by recorded number.
    twins: BTreeMap<u64, ItemOrder>,
}

impl Numbers {
    /// A game that had come this far would have had all that the replay had issued by then.
    fn translate(&self, number: u64) -> u64 {
        let next = self.marks.partition_point(|[recorded, _]| *recorded <= number);
        let Some([recorded, replayed]) = next.checked_sub(1).map(|last| self.marks[last]) else {
            return number;
        };
        let most = self.marks.get(next).map_or(u64::MAX, |[_, replayed]| *replayed);
        replayed.saturating_add(number - recorded).min(most)
    }

    /// As much of the short as the replay's order has.
    fn translate_short(&self, short: &Short) -> Option<Short> {
        if short.order <= self.marks[0][0] {
            return Some(short.clone());
        }
        let twin = self.twins.get(&short.order)?;
        let mut ordered = twin.add.as_ref().or(twin.remove.as_ref())?.to_vec();
        let mut stacks = short.stacks.to_vec();
        for stack in &mut stacks {
            let wanted = std::mem::take(&mut stack.quantity);
            for own in ordered.iter_mut().filter(|o| o.item == stack.item && o.data == stack.data) {
                let units = own.quantity.min(wanted - stack.quantity);
                own.quantity -= units;
                stack.quantity += units;
            }
        }
        stacks.retain(|stack| stack.quantity > 0);
        (!stacks.is_empty()).then(|| Short::new(twin.order, stacks))
    }
}

#[derive(Default)]
pub(super) struct Orders(BTreeMap<Text, Numbers>);

impl Orders {
    pub fn learn(&mut self, recorded: &[Value], replayed: &[Value]) {
        let mut issued = BTreeMap::<Text, [Vec<ItemOrder>; 2]>::new();
        for (side, lines) in [recorded, replayed].into_iter().enumerate() {
            let events = lines.iter().filter(|line| line["event"] == "item-order");
            for order in events.filter_map(|line| ItemOrder::deserialize(line).ok()) {
                issued.entry(order.player.clone()).or_default()[side].push(order);
            }
        }
        for (key, mut sides) in issued {
            let first = sides.iter().flatten().map(|order| order.order).min().unwrap_or(0);
            let Numbers { marks, twins } = self.0.entry(key).or_insert_with(|| Numbers {
                marks: vec![[first.saturating_sub(1); 2]],
                twins: BTreeMap::new(),
            });
            let mut mark = marks[marks.len() - 1];
            for (orders, last) in sides.iter_mut().zip(&mut mark) {
                // `hello` repeats events.
                orders.retain(|order| order.order > *last);
                *last = orders.last().map_or(*last, |order| order.order);
            }
            marks.push(mark);
            let [recorded, mut replayed] = sides;
            for order in recorded {
                if let Some(index) = replayed.iter().position(|own| own.cause == order.cause) {
                    twins.insert(order.order, replayed.remove(index));
                }
            }
        }
    }

    pub fn translate(&self, op: &mut Op) {
        let Some((key, number, shorts)) = named_order(op) else { return };
        let Some(numbers) = self.0.get(key) else { return };
        *number = numbers.translate(*number);
        if let Some(shorts) = shorts {
            *shorts = shorts.iter().filter_map(|short| numbers.translate_short(short)).collect();
        }
    }
}
