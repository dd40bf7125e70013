use bardo_sdk::{Audience, Death, Gamemode, Json, Life, Spawn, Vec3, emit, json, storage};

#[derive(Default, serde::Deserialize)]
struct Mode {
    respawn_ms: u32,
}

bardo_sdk::gamemode!(Mode);

impl Gamemode for Mode {
    fn start(&mut self, settings: Json) {
        *self = settings.parse().expect("bad settings");
    }

    fn player_death(&mut self, death: Death) {
        let point = Spawn::at(Vec3::new(0.0, 10.0, 0.0));
        death.victim.set_respawn(Some(self.respawn_ms), Some(point)).ok();
        if let Some(killer) = death.killer.filter(|&killer| killer != death.victim) {
            let key = format!("kills:{}", killer.player);
            let kills = storage::get::<u32>(&key).ok().flatten().unwrap_or(0) + 1;
            storage::set(&key, &kills).ok();
            emit("kills", Some(json!(kills)), Audience::Player(killer.player)).ok();
        }
    }

    fn player_leave(&mut self, player: Life) {
        storage::remove(&format!("kills:{}", player.player)).ok();
    }
}
