//! One direction of a bad connection.

use std::collections::BTreeMap;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub struct Wire<T> {
    rng: Pcg64Mcg,
    /// By the step at which each arrives, and then as sent.
    messages: BTreeMap<(u64, u64), T>,
    now: u64,
    sent: u64,
    /// While it is, nothing is lost or late.
    pub is_sound: bool,
}

impl<T: Clone> Wire<T> {
    pub fn new(seed: u64) -> Self {
        let rng = Pcg64Mcg::seed_from_u64(seed);
        Self { rng, messages: BTreeMap::new(), now: 0, sent: 0, is_sound: false }
    }

    pub fn send(&mut self, message: T) {
        let delays: &[u64] = match self.rng.random_range(0..100) {
            _ if self.is_sound => &[0],
            0..4 => &[],
            4..7 => &[0, 400],
            7..17 => &[40],
            _ => &[0],
        };
        for &most in delays {
            self.sent += 1;
            let due = self.now + self.rng.random_range(0..=most);
            self.messages.insert((due, self.sent), message.clone());
        }
    }

    pub fn pass_time(&mut self) {
        self.now += 1;
    }

    pub fn receive(&mut self) -> Option<T> {
        let first = self.messages.first_entry()?;
        (self.is_sound || first.key().0 <= self.now).then(|| first.remove())
    }

    pub fn keep_only(&mut self, keeps: impl Fn(&T) -> bool) {
        self.messages.retain(|_, message| keeps(message));
    }
}
