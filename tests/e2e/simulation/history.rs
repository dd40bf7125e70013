//! The history must account for every unit in a death's graves.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use bardo::{Answer, DeathRecord, FateKind, Text, World, command};

use super::play::PLAYERS;

pub fn of(world: &World, player: &str) -> Vec<Arc<DeathRecord>> {
    match world.peek(command::History::new(player)) {
        Ok(Answer::History { deaths, next: None, .. }) => deaths.into_vec(),
        other => panic!("{other:?}"),
    }
}

/// What was lost to a grave, with all that is said to have come and gone, is what lies there now.
pub fn check_graves(world: &World) {
    let deaths = PLAYERS.into_iter().flat_map(|player| of(world, player));
    for death in deaths.filter(|death| !death.pending && death.fates_dropped.is_none()) {
        let mut unexplained = BTreeMap::<Text, i128>::new();
        let mut add = |item: &Text, units| *unexplained.entry(item.clone()).or_default() += units;
        for (item, &units) in death.lost.iter().filter(|_| death.grave.is_some()) {
            add(item, units.into());
        }
        for fate in &death.fates {
            let sign = if matches!(fate.what, FateKind::Added | FateKind::NoRoom) { 1 } else { -1 };
            fate.items.iter().for_each(|(item, &units)| add(item, sign * i128::from(units)));
        }
        let graves = death.fates.iter().map(|fate| &fate.grave).chain(&death.grave);
        for grave in BTreeSet::from_iter(graves) {
            if let Ok(Answer::Grave { items, .. }) = world.peek(command::InspectGrave::new(grave)) {
                items.iter().for_each(|stack| add(&stack.item, -i128::from(stack.quantity)));
            }
        }
        assert!(unexplained.values().all(|&units| units == 0), "{unexplained:?} in {death:#?}");
    }
}
