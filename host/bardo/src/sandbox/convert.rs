//! Between the core's types and the contract's.

use bardo_core::{
    config::{SpawnPoint, ZoneKind},
    mods::{
        Attacker, Destination, GraveEvent, GraveView, JoinChoice, Keep, Looters, Loss, NewPile,
        Place, PlayerView, Point, RawStack, To,
    },
    state::Life,
};

use super::generated::wit::{
    combat, env, grave_events, holders, items, player_events, players, types,
};
use crate::{GraveKind, Json, Level, PlayerState, Spawn, SpawnCause, Stack, Text, Vec3};

/// What a guest is given for one of the core's values.
pub(super) trait ToWire<Wire> {
    fn to_wire(&self) -> Wire;
}

impl<T: ToWire<Wire>, Wire> ToWire<Option<Wire>> for Option<T> {
    #[inline]
    fn to_wire(&self) -> Option<Wire> {
        self.as_ref().map(T::to_wire)
    }
}

impl<T: ToWire<Wire>, Wire> ToWire<Vec<Wire>> for [T] {
    fn to_wire(&self) -> Vec<Wire> {
        self.iter().map(T::to_wire).collect()
    }
}

macro_rules! to_wire {
    ($($from:ty => $to:ty: |$value:pat_param| $body:expr;)*) => {$(
        impl ToWire<$to> for $from {
            #[inline]
            fn to_wire(&self) -> $to {
                let $value = self;
                $body
            }
        }
    )*};
}

to_wire! {
    bool => bool: |it| *it;
    u32 => u32: |it| *it;
    u64 => u64: |it| *it;
    f64 => f64: |it| *it;
    Text => String: |text| text.to_string();
    Json => String: |json| json.as_str().into();
    Life => types::Life: |life| types::Life { player: life.player, number: life.number };
    Vec3 => types::Vec3: |v| types::Vec3 { x: v.x, y: v.y, z: v.z };
    Spawn => types::Spawn: |spawn| types::Spawn {
        position: spawn.position.to_wire(),
        heading: spawn.heading,
        interior: spawn.interior,
        data: spawn.data.to_wire(),
    };
    SpawnPoint => env::SpawnPoint: |it| env::SpawnPoint {
        point: it.spawn().to_wire(),
        team: it.team.to_wire(),
    };
    PlayerView<'_> => players::Player: |PlayerView { life, state, player }| players::Player {
        life: life.to_wire(),
        key: player.key.to_wire(),
        name: player.name.to_wire(),
        team: player.team.to_wire(),
        state: match state {
            PlayerState::Waiting => players::State::Waiting,
            PlayerState::Dead => players::State::Dead,
            PlayerState::Respawning => players::State::Respawning,
            _ => players::State::Alive,
        },
        online: player.is_online(),
        position: player.position.to_wire(),
        interior: player.interior,
    };
    Attacker => combat::Attacker: |it| combat::Attacker {
        life: it.life.to_wire(),
        damage: it.damage,
        weapon: it.weapon.to_wire(),
        last_at_ms: it.last_at_ms,
    };
    Stack => items::Stack: |stack| items::Stack {
        item: stack.item.to_wire(),
        quantity: stack.quantity,
        data: stack.data.to_wire(),
    };
    (Option<Text>, Stack) => items::CarriedStack: |(slot, stack)| items::CarriedStack {
        stack: stack.to_wire(),
        slot: slot.to_wire(),
    };
    GraveEvent => grave_events::Grave: |grave| grave_events::Grave {
        id: grave.id.to_wire(),
        pile: grave.kind == GraveKind::Pile,
        owner: grave.owner.to_wire(),
        position: grave.position.to_wire(),
        interior: grave.interior,
    };
    GraveView => holders::GraveInfo: |grave| holders::GraveInfo {
        id: grave.id.to_wire(),
        pile: grave.pile,
        owner: grave.owner.to_wire(),
        position: grave.position.to_wire(),
        interior: grave.interior,
        expires_at_ms: grave.expires_at_ms,
        pending: grave.pending,
        contents: grave.contents.to_wire(),
    };
    SpawnCause => player_events::SpawnCause: |cause| match cause {
        SpawnCause::Join => player_events::SpawnCause::Join,
        SpawnCause::Respawn => player_events::SpawnCause::Respawn,
        _ => player_events::SpawnCause::Forced,
    };
    ZoneKind => items::Zone: |zone| match zone {
        ZoneKind::Safe => items::Zone::Safe,
        ZoneKind::Wilderness => items::Zone::Wilderness,
        _ => items::Zone::None,
    };
}

macro_rules! from_wire {
    ($($from:ty => $to:ty: |$value:ident| $body:expr;)*) => {$(
        impl From<$from> for $to {
            #[inline]
            fn from($value: $from) -> Self {
                $body
            }
        }
    )*};
}

from_wire! {
    types::Life => Life: |life| Self { player: life.player, number: life.number };
    types::Vec3 => Vec3: |v| Self { x: v.x, y: v.y, z: v.z };
    types::Spawn => Point: |spawn| Self {
        position: spawn.position.into(),
        heading: spawn.heading,
        interior: spawn.interior,
        data: spawn.data,
    };
    env::Level => Level: |level| match level {
        env::Level::Debug => Self::Debug,
        env::Level::Info => Self::Info,
        env::Level::Warn => Self::Warn,
        env::Level::Error => Self::Error,
    };
    env::Audience => To: |audience| match audience {
        env::Audience::All => Self::All,
        env::Audience::Player(id) => Self::Player(id),
        env::Audience::Server => Self::Server,
    };
    items::Stack => RawStack: |stack| Self {
        item: stack.item.into(),
        quantity: stack.quantity,
        data: stack.data,
    };
    items::Looters => Looters: |looters| match looters {
        items::Looters::Usual => Self::Usual,
        items::Looters::Everyone => Self::Everyone,
        items::Looters::Only(players) => Self::Only(players),
    };
    items::Loss => Loss: |loss| Self {
        keep: match loss.keep {
            items::Keep::Everything => Keep::Everything,
            items::Keep::Top(units) => Keep::Top(units),
            items::Keep::Stacks(indexes) => Keep::Stacks(indexes),
        },
        rest: match loss.rest {
            items::Destination::Grave => Destination::Grave,
            items::Destination::Pile => Destination::Pile,
            items::Destination::Destroy => Destination::Destroy,
        },
        position: loss.position.map(Into::into),
        lifetime_ms: loss.lifetime_ms,
        looters: loss.looters.into(),
    };
    holders::NewPile => NewPile: |pile| Self {
        position: pile.position.into(),
        interior: pile.interior,
        lifetime_ms: pile.lifetime_ms,
        looters: pile.looters.into(),
    };
    holders::Holder => Place: |holder| match holder {
        holders::Holder::Player(id) => Self::Inventory(id),
        holders::Holder::Slot(slot) => Self::Slot(slot.player, slot.name.into()),
        holders::Holder::Grave(id) => Self::Grave(id.into()),
        holders::Holder::Pile(pile) => Self::NewPile(pile.into()),
    };
}

/// What a handler returns.
pub(super) trait Answer {
    fn into_choice(self) -> JoinChoice;
}

impl Answer for () {
    fn into_choice(self) -> JoinChoice {
        JoinChoice::Usual
    }
}

impl Answer for (Option<types::Spawn>,) {
    fn into_choice(self) -> JoinChoice {
        self.0.map_or(JoinChoice::Usual, |point| JoinChoice::At(Box::new(point.into())))
    }
}

impl Answer for (player_events::JoinChoice,) {
    fn into_choice(self) -> JoinChoice {
        match self.0 {
            player_events::JoinChoice::Usual => JoinChoice::Usual,
            player_events::JoinChoice::At(point) => (Some(point),).into_choice(),
            player_events::JoinChoice::Hold => JoinChoice::Hold,
        }
    }
}
