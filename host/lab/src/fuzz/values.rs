//! The details of a command: mostly what the gamemode knows or a game would send, sometimes odd.

use bardo::{Config, Json, MAX_QUANTITY, Op, Stack, Text, Vec3};
use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;
use serde_json::{Map, Value, json};

use super::words::Words;

pub(super) const PLAYERS: [&str; 6] = ["a", "b", "c", "d", "e", "f"];
const WEAPONS: [&str; 5] = ["rifle", "knife", "pistol", "fall", "explosion"];
const BODY_PARTS: [&str; 3] = ["head", "torso", "leg"];
const ITEMS: [&str; 4] = ["sword", "gold", "bread", "shield"];
const ODD_TEXT: [&str; 14] = [
    "",
    " ",
    "0",
    "-1",
    "nil",
    "%s%d%",
    "a:b",
    "a\"b\\",
    "[(",
    "Дракон 竜",
    "🔥",
    "a\nb\0c",
    "<b>\u{202e}",
    "__proto__",
];
const ODD_NUMBERS: [f64; 9] =
    [-1.0, 0.0, 0.5, 255.0, 256.0, 65_536.0, 2_147_483_648.0, 1e18, -1e300];

pub(super) struct Values<'a> {
    pub rng: Pcg64Mcg,
    pub words: &'a Words,
    pub config: &'a Config,
}

impl Values<'_> {
    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.random_ratio(percent, 100)
    }

    pub fn maybe<T>(&mut self, percent: u32, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.chance(percent).then(|| make(self))
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        choices.choose(&mut self.rng).cloned()
    }

    pub fn one_of<T: Copy, const N: usize>(&mut self, choices: [T; N]) -> T {
        choices[self.rng.random_range(0..N)]
    }

    pub fn word(&mut self, usual: &[&str]) -> Text {
        let words = self.words;
        let word = match self.rng.random_range(0..100) {
            0..45 => self.pick(&words.likely).or_else(|| self.pick(&words.possible)),
            45..70 => self.pick(&words.possible),
            70..77 => Some(self.one_of(ODD_TEXT).into()),
            77..78 => Some("x".repeat(self.one_of([33, 64, 256])).into()),
            _ => None,
        };
        word.unwrap_or_else(|| self.pick(usual).unwrap_or_default().into())
    }

    pub fn team(&mut self) -> Text {
        if self.chance(60) { self.one_of(["red", "blue"]).into() } else { self.word(&["green"]) }
    }

    pub fn weapon(&mut self) -> Text {
        self.word(&WEAPONS)
    }

    pub fn body_part(&mut self) -> Text {
        self.word(&BODY_PARTS)
    }

    pub fn number(&mut self) -> f64 {
        let known = self.pick(&self.words.numbers).unwrap_or(1) as f64;
        match self.rng.random_range(0..10) {
            0..4 => self.rng.random_range(0..6).into(),
            4..8 => known + self.one_of([0.0, 0.0, -1.0, 1.0]),
            _ => self.one_of(ODD_NUMBERS),
        }
    }

    /// Mostly none, so that many things happen at one instant.
    pub fn wait_ms(&mut self) -> u64 {
        match self.rng.random_range(0..100) {
            0..55 => 0,
            55..75 => self.rng.random_range(1..=20) * 100,
            75..91 => self.rng.random_range(2..=30) * 1000,
            91..97 => (self.number().abs() as u64).min(600_000),
            97..99 => self.rng.random_range(1..=20) * 60_000,
            _ => self.one_of([3_600_000, 4_500_000, 86_400_000]),
        }
    }

    pub fn position(&mut self) -> Vec3 {
        let bounds = self.config.bounds;
        let known = self.pick(&self.words.positions).unwrap_or_default();
        match self.rng.random_range(0..20) {
            0..6 => known,
            6..9 => Vec3::default(),
            9..14 => {
                let [x, z] = [(); 2].map(|()| f64::from(self.rng.random_range(-120..=120)));
                let aside = self.config.up.turn([x, 0.0, z].into());
                [known.x + aside.x, known.y + aside.y, known.z + aside.z].into()
            }
            14..17 => [self.number(), self.number(), self.number()].into(),
            17 => bounds.min,
            18 => bounds.max,
            _ => [f64::NAN, 0.0, 0.0].into(),
        }
    }

    pub fn interior(&mut self) -> u32 {
        self.number() as u32
    }

    pub fn stack(&mut self) -> Stack {
        let item = match self.rng.random_range(0..3) {
            0 => self.pick(&self.words.items),
            1 => Some(self.word(&ITEMS)),
            _ => None,
        };
        let item =
            item.filter(|item| !item.is_empty()).unwrap_or_else(|| self.one_of(ITEMS).into());
        let data = self.maybe(10, |values| values.json(1)).and_then(|data| data.try_into().ok());
        Stack::new(item, (self.number() as u32).clamp(1, MAX_QUANTITY)).with_data(data)
    }

    fn json(&mut self, depth: u32) -> Value {
        match self.rng.random_range(0..if depth == 0 { 10 } else { 13 }) {
            0..4 => json!(self.number()),
            4..6 => json!(self.word(&["text"])),
            6..8 => json!(self.one_of([PLAYERS[0], PLAYERS[1], PLAYERS[2]])),
            8 => json!(self.chance(50)),
            9 => Value::Null,
            10 => (0..self.rng.random_range(0..4)).map(|_| self.json(depth - 1)).collect(),
            _ => self.object(Map::new(), depth - 1),
        }
    }

    fn object(&mut self, mut fields: Map<String, Value>, depth: u32) -> Value {
        for _ in 0..self.rng.random_range(0..4) {
            let key = self.pick(&self.words.keys).filter(|_| self.chance(75));
            let key = key.unwrap_or_else(|| self.word(&["value"]));
            fields.insert(key.to_string(), self.json(depth));
        }
        fields.into()
    }

    /// A game event's name and data.
    pub fn event(&mut self) -> (Text, Option<Json>) {
        let known = self.pick(&self.words.events).filter(|_| self.chance(85));
        let (name, example) = known.unwrap_or_else(|| (self.word(&["chat"]), None));
        let data = match (self.rng.random_range(0..10), example) {
            (0..3, example) | (3..6, example @ None) => example,
            (3..8, Some(Value::Object(mut fields))) => {
                for field in fields.values_mut() {
                    if self.chance(60) {
                        *field = self.json(1);
                    }
                }
                fields.retain(|_, _| self.chance(90));
                Some(fields.into())
            }
            (8, _) => Some(self.json(2)),
            _ => Some(self.object(Map::new(), 1)),
        };
        (name, data.filter(|data| !data.is_null()).and_then(|data| data.try_into().ok()))
    }

    /// A respawn's `data`: one that a scenario has sent, or anything.
    pub fn wish(&mut self) -> Option<Json> {
        let known = self.pick(&self.words.wishes).filter(|_| self.chance(60));
        known.or_else(|| Some(self.json(1)).filter(|wish| !wish.is_null())?.try_into().ok())
    }

    /// Changes one detail, and keeps the rest. Returns whether the op has any.
    pub fn vary(&mut self, op: &mut Op) -> bool {
        match (op, self.rng.random_range(0..6)) {
            (Op::Death(death), 0..3) => death.weapon = Some(self.weapon()),
            (Op::Death(death), 3) => death.body_part = Some(self.body_part()),
            (Op::Death(death), 4) => death.killer = self.maybe(75, |v| v.one_of(PLAYERS).into()),
            (Op::Death(death), _) if self.chance(70) => death.position = Some(self.position()),
            (Op::Death(death), _) => death.interior = Some(self.interior()),
            (Op::GameEvent(event), 0..3) => event.name = self.event().0,
            (Op::GameEvent(event), _) => event.data = self.event().1,
            (Op::Hit(hit), 0..3) => hit.attacker = self.one_of(PLAYERS).into(),
            (Op::Hit(hit), 3) => hit.weapon = Some(self.weapon()),
            (Op::Hit(hit), _) => hit.damage = Some(self.number().abs()),
            (Op::Respawn(respawn), _) => respawn.data = self.wish(),
            (Op::Join(join), 0..3) => join.name = Some(self.word(&["guest"])),
            (Op::Join(join), _) => join.team = Some(self.team()),
            (Op::Give(give), _) => {
                Stack { item: give.item, quantity: give.quantity, .. } = self.stack()
            }
            _ => return false,
        }
        true
    }
}
