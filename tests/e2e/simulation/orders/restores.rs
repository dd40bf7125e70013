//! Either side comes back from a backup. That doubles or loses what happened since, but no order
//! after it may be skipped or done twice.

use bardo::{Op, SimulatedDisk, Text, command};
use rand::RngExt;
use rusqlite::MAIN_DB;

use super::{Simulation, game::Save};
use crate::simulation::{play::PLAYERS, stored};

pub struct Backup {
    bardo: Vec<u8>,
    game: Save,
}

impl Simulation {
    pub(super) fn back_up(&mut self) {
        let mut db = stored(&self.disk);
        // As `bardo backup` marks its copy.
        db.execute("UPDATE world SET is_backup = 1", []).unwrap();
        let bardo = db.serialize(MAIN_DB).unwrap().to_vec();
        self.backup = Some(Backup { bardo, game: self.game.disk.clone() });
    }

    pub(super) fn restore(&mut self) -> Result<(), String> {
        self.flush();
        let Some(backup) = &self.backup else { return Ok(()) };
        // Late word of a save is the danger here. A late death could rightly destroy a gift.
        self.game.out.keep_only(|command| matches!(command.op, Op::Saved(_) | Op::Orders(_)));
        if self.rng.random() {
            self.disk = SimulatedDisk::new(Some(&backup.bardo)).unwrap();
            self.note("bardo restored");
            self.restart_bardo();
        } else {
            self.game.disk = backup.game.clone();
            self.note("game restored");
            self.restart_game();
        }
        // Bardo issues some of these before it has heard from the game, and some after.
        let relic = Text::from(format!("relic{}", self.step));
        let mut given = 0;
        for _ in 0..12 {
            let key = PLAYERS[self.rng.random_range(0..PLAYERS.len())];
            match self.rng.random_range(0..8) {
                0 => self.game.save(),
                1 => self.restart_game(),
                2 | 3 => self.exchange(),
                _ => {
                    self.submit(command::Join::new(key).into());
                    self.flush();
                    self.submit(command::Give::new(key, &relic, 1).into());
                    let reply = self.flush().pop().and_then(|step| step.reply);
                    given += i64::from(reply.is_some_and(|reply| reply.result.is_ok()));
                }
            }
        }
        // A game that crashed may be back below numbers that Bardo skipped for it. It is told so
        // only when it next asks.
        self.settle();
        let stored = self.settle();
        self.tally.write_off(&stored, &self.game.disk);
        if std::mem::take(&mut self.game.mismatches) > 0 {
            self.note("told of a mismatch");
        }
        // A mod may have killed whoever had a gift, and destroyed it.
        let mut all = stored.with(&self.game.disk);
        self.game.disk.players.values().for_each(|it| all.add_all(&it.books().destroyed, 1));
        match all.iter().find(|(item, _)| **item == relic).map_or(0, |(_, units)| units) {
            found if found == given => Ok(()),
            found => Err(format!("{given} gifts after a restore became {found}")),
        }
    }
}
