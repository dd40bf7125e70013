//! Counts items in the game's save and in Bardo's tables. It never asks the ledger.

use bardo::Stack;
use bardo_lab::game::Units;
use rusqlite::Connection;

use super::game::Save;

pub struct Stored {
    graves: Vec<Vec<Stack>>,
    pub unsettled: u64,
    /// What the mods made as piles, by their own account.
    dropped: Units,
}

impl Stored {
    pub fn read(db: &Connection) -> Self {
        let mut query = db.prepare("SELECT items FROM graves").unwrap();
        let rows =
            query.query_map([], |row| Ok(serde_json::from_str(&row.get::<_, String>(0)?).unwrap()));
        let graves = rows.unwrap().map(Result::unwrap).collect();
        let unsettled = db.query_row("SELECT count(*) FROM item_orders", [], |row| row.get(0));
        let sql = "SELECT substr(key, 9), value + 0 FROM mod_storage WHERE key LIKE 'dropped:%'";
        let (mut query, mut dropped) = (db.prepare(sql).unwrap(), Units::default());
        let rows = query.query_map([], |row| Ok((row.get::<_, String>(0)?, row.get::<_, i64>(1)?)));
        for (item, units) in rows.unwrap().map(Result::unwrap) {
            dropped.add(&item.into(), units);
        }
        Self { graves, unsettled: unsettled.unwrap(), dropped }
    }

    /// All that there is, once every order is settled.
    pub fn with(&self, save: &Save) -> Units {
        let mut all = Units::default();
        self.graves.iter().for_each(|stacks| all.add_stacks(stacks));
        save.players.values().for_each(|player| all.add_stacks(player.pack.stacks()));
        all.add_stacks(save.chest.stacks());
        all
    }
}

/// What each count should come to, beside what the game's own books say.
#[derive(Default)]
pub struct Tally {
    /// What was in piles when they expired.
    pub rotted: Units,
    /// The gifts that Bardo announced.
    pub announced: Units,
    /// Bardo may have stored gifts, and crashed before it could announce them.
    pub may_have_missed_gifts: bool,
    /// What restores have doubled or lost, which nothing can undo.
    written_off: Units,
}

impl Tally {
    /// How many more of each item there are than there should be, and how many more the game was
    /// given than was announced.
    fn differences(&self, stored: &Stored, save: &Save) -> (Units, Units) {
        let (mut surplus, mut unannounced) = (stored.with(save), Units::default());
        for books in save.players.values().map(|player| player.books()) {
            surplus.add_all(&books.found, -1);
            surplus.add_all(&books.gifts, -1);
            surplus.add_all(&books.destroyed, 1);
            unannounced.add_all(&books.gifts, 1);
        }
        surplus.add_all(&self.rotted, 1);
        surplus.add_all(&stored.dropped, -1);
        surplus.add_all(&self.written_off, -1);
        unannounced.add_all(&self.announced, -1);
        (surplus, unannounced)
    }

    pub fn check(&mut self, stored: &Stored, save: &Save) -> Result<(), String> {
        let (surplus, unannounced) = self.differences(stored, save);
        if surplus != Units::default() {
            return Err(format!("the count is off by {surplus:?}"));
        }
        if unannounced.iter().any(|(_, units)| units < 0 || !self.may_have_missed_gifts) {
            return Err(format!("the gifts are off by {unannounced:?}"));
        }
        self.write_off(stored, save);
        Ok(())
    }

    /// Takes what there is now as right.
    pub fn write_off(&mut self, stored: &Stored, save: &Save) {
        let (surplus, unannounced) = self.differences(stored, save);
        self.written_off.add_all(&surplus, 1);
        self.announced.add_all(&unannounced, 1);
        self.may_have_missed_gifts = false;
    }
}
