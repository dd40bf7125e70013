//! Checks on what the game and the mods pass in.

use crate::{
    config::{Axis, Inventories},
    decode::brief,
    protocol::{Json, MAX_QUANTITY, Refusal, Spawn, Stack, Vec3, refuse},
    state::State,
};

/// For keys, teams, item ids, slots and every other name.
const MAX_NAME_BYTES: usize = 256;

pub(crate) fn check_name(what: &str, name: &str) -> Result<(), Refusal> {
    if name.len() > MAX_NAME_BYTES {
        return refuse!(OverLimit, "the {what} is over {MAX_NAME_BYTES} bytes; use a shorter one");
    }
    Ok(())
}

#[inline]
pub(crate) fn normal_heading(degrees: f64) -> f64 {
    if degrees > 0.0 && degrees < 360.0 {
        return degrees;
    }
    // A tiny negative rounds up to 360, and adding zero turns -0 into 0.
    (degrees.rem_euclid(360.0) % 360.0) + 0.0
}

impl State {
    #[inline]
    pub(crate) fn check_position(&self, position: Vec3) -> Result<(), Refusal> {
        let bounds = &self.config.bounds;
        if !bounds.contains(position) {
            let (min, max) = (bounds.min, bounds.max);
            return refuse!(InvalidPoint, "{position} must be finite and from {min} to {max}");
        }
        Ok(())
    }

    /// Where a player is cannot be refused, so it is moved into the bounds, with a warning.
    #[inline]
    pub(super) fn clamp_position(&mut self, key: &str, position: Vec3) -> Vec3 {
        let clamped = self.config.bounds.clamp(position);
        if clamped != position {
            self.warn_of_clamp(key, position, clamped);
        }
        clamped
    }

    #[cold]
    fn warn_of_clamp(&mut self, key: &str, position: Vec3, clamped: Vec3) {
        let (bounds, other) = (
            &self.config.bounds,
            match self.config.up {
                Axis::Y => Axis::Z,
                Axis::Z => Axis::Y,
            },
        );
        let axis_mend = match bounds.contains(Axis::Z.turn(position)) {
            true => format!(", or set `up = \"{other}\"` if that is the game's up axis"),
            false => String::new(),
        };
        self.warn(format!(
            "`{key}` was at {position}, outside the bounds, and counts as at {clamped}; widen `bounds.min` and `bounds.max`{axis_mend}"
        ));
    }

    /// Refuses a command of the other inventory mode.
    pub(crate) fn require_mode(&self, mode: Inventories, op: &str) -> Result<(), Refusal> {
        match self.config.inventories {
            present if present == mode => Ok(()),
            Inventories::Bardo => refuse!(
                WrongMode,
                "Bardo keeps the inventories, so there is no `{op}`; set `inventories = \"game\"` for item orders"
            ),
            Inventories::Game => refuse!(
                WrongMode,
                "the game keeps the inventories, so there is no `{op}`; change them there, and send `carrying`"
            ),
        }
    }

    /// A spawn point is refused rather than clamped: a clamped one could be inside a wall.
    #[inline]
    pub(crate) fn check_point(&self, point: &mut Spawn) -> Result<(), Refusal> {
        self.check_position(point.position)?;
        // Games keep headings as 32-bit floats, and nothing near that range is meant as an angle.
        if !(-1e9..=1e9).contains(&point.heading) {
            let heading = point.heading;
            return refuse!(InvalidPoint, "the heading {heading:?} must be finite, in degrees");
        }
        point.heading = normal_heading(point.heading);
        check_size(point.data.as_ref(), self.config.limits.data_bytes, "data_bytes")
    }

    pub(crate) fn checked_point(&self, mut point: Spawn) -> Result<Spawn, Refusal> {
        self.check_point(&mut point).map(|()| point)
    }

    pub(crate) fn check_value(&self, data: Option<&Json>) -> Result<(), Refusal> {
        check_size(data, self.config.limits.value_bytes, "value_bytes")
    }

    pub(crate) fn check_stack(&self, stack: &Stack) -> Result<(), Refusal> {
        check_name("item id", &stack.item)?;
        check_name("slot", stack.slot.as_deref().unwrap_or_default())?;
        if stack.item.is_empty() {
            return refuse!(
                InvalidItem,
                "a stack is an `item` id, a whole `quantity` and any `data`"
            );
        }
        if !(1..=MAX_QUANTITY).contains(&stack.quantity) {
            // Not shown, since the SDKs send 0 for a number that does not fit.
            let item = brief(&stack.item, 64);
            return refuse!(
                InvalidItem,
                "the quantity of `{item}` must be a whole number from 1 to {MAX_QUANTITY}"
            );
        }
        check_size(stack.data.as_ref(), self.config.limits.data_bytes, "data_bytes")
    }
}

#[inline]
fn check_size(data: Option<&Json>, limit: u32, key: &str) -> Result<(), Refusal> {
    match data.map(|data| data.as_str().len()) {
        Some(bytes) if bytes > limit as usize => {
            refuse!(
                OverLimit,
                "`data` is {bytes} bytes, and the limit is {limit}; send less, or raise `limits.{key}`"
            )
        }
        _ => Ok(()),
    }
}
