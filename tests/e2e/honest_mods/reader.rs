//! Reads each kind of input through the SDK, and prints how many entries it has.

use bardo_sdk::{Gamemode, Grave, Json, Level, Life, Stack, log, players, storage};
use serde_json::Value;

#[derive(Default)]
struct Reader;

bardo_sdk::gamemode!(Reader);

fn count(data: Option<&Json>) -> usize {
    data.unwrap().parse::<Vec<Value>>().unwrap().len()
}

fn report(entries: usize) {
    log(Level::Info, &entries.to_string());
}

impl Gamemode for Reader {
    fn game_event(&mut self, name: &str, player: Option<Life>, data: Option<Json>) {
        let entries = match name {
            "data" => count(data.as_ref()),
            "recall" => storage::get::<Vec<Value>>("kept").unwrap().unwrap().len(),
            "carried" => {
                let carried = player.unwrap().carried().unwrap();
                carried.iter().map(|held| count(held.stack.data.as_ref())).sum()
            }
            _ => players::all().unwrap().len(),
        };
        report(entries);
    }

    fn timer(&mut self, _: &str, data: Option<Json>) {
        report(count(data.as_ref()));
    }

    fn grave_looted(&mut self, _: Grave, _: Life, taken: Vec<Stack>) {
        report(taken.iter().map(|stack| count(stack.data.as_ref())).sum());
    }
}
