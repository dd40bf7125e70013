//! The fuel that crossing between guest and host costs, and that a large input earns.

use std::panic::Location;

use bardo_core::mods::Api;
use wasmtime::{AsContextMut, Result, Store, Trap};

use super::{
    fuel::{Extra, weight},
    host::{Cx, Host},
    trace::Trace,
};

/// Host work burns no fuel by itself, so each function is charged about what its time would buy.
pub(super) mod cost {
    pub const READ: u64 = 500;
    /// Also bounds the undo log that one call can build.
    pub const WRITE: u64 = 2000;
    /// Raises events or moves items.
    pub const HEAVY: u64 = 10_000;
    pub const BYTE: u64 = 8;
    pub const LIST_ENTRY: u64 = 100;
    /// Looking at one row of many. A look at the most players that a world holds must fit one call.
    pub const GLANCE: u64 = 10;
    /// Parsing one value of JSON, sorting it into place and writing it again.
    pub const JSON_VALUE: u64 = 100;
}

/// The fuel and the bytes that one entry of a list counts for, before its text.
fn entry(is_record: bool) -> (u64, usize) {
    if is_record { (cost::READ, 32) } else { (cost::LIST_ENTRY, 16) }
}

/// Is shown each part of a value whose size varies.
pub(super) trait Visit<'a>: Sized {
    fn text(&mut self, text: &'a str);
    fn json(&mut self, json: Option<&'a str>);
    fn list(&mut self, entries: usize, of_records: bool);

    #[inline]
    fn all(&mut self, value: &'a impl Parts) {
        value.visit(self);
    }
}

pub(super) trait Parts {
    /// Whether it holds text or lists of its own.
    const IS_RECORD: bool = false;

    #[inline]
    fn visit<'a>(&'a self, _: &mut impl Visit<'a>) {}
}

impl Parts for u32 {}
impl Parts for u64 {}

impl Parts for String {
    #[inline]
    fn visit<'a>(&'a self, visit: &mut impl Visit<'a>) {
        visit.text(self);
    }
}

impl<T: Parts> Parts for Option<T> {
    #[inline]
    fn visit<'a>(&'a self, visit: &mut impl Visit<'a>) {
        self.iter().for_each(|value| visit.all(value));
    }
}

impl<T: Parts> Parts for Vec<T> {
    fn visit<'a>(&'a self, visit: &mut impl Visit<'a>) {
        visit.list(self.len(), T::IS_RECORD);
        self.iter().for_each(|value| visit.all(value));
    }
}

/// What a guest passes to the host.
pub(super) struct Sent<'a> {
    fuel: u64,
    /// Kept only for a tracer.
    text: Option<Vec<Option<&'a str>>>,
}

impl<'a> Visit<'a> for Sent<'a> {
    #[inline]
    fn text(&mut self, text: &'a str) {
        self.fuel += cost::BYTE * text.len() as u64;
        self.text.iter_mut().for_each(|all| all.push(Some(text)));
    }

    /// Putting a mod's `data` in canonical form takes time by the value.
    #[inline]
    fn json(&mut self, json: Option<&'a str>) {
        let Some(json) = json else { return self.text.iter_mut().for_each(|all| all.push(None)) };
        let (mut values, mut in_text, mut escaped) = (0, false, false);
        for byte in json.bytes() {
            in_text ^= byte == b'"' && !escaped;
            escaped = byte == b'\\' && !escaped;
            values += u64::from(!in_text && matches!(byte, b',' | b':' | b'[' | b'{'));
        }
        self.fuel += cost::JSON_VALUE * values;
        self.text(json);
    }

    fn list(&mut self, entries: usize, of_records: bool) {
        self.fuel += entry(of_records).0 * entries as u64;
    }
}

/// What the host passes to a guest.
#[derive(Default)]
pub(super) struct Received {
    fuel: u64,
    /// How much reading there is in it.
    bytes: usize,
    /// The mod wrote its JSON, and must not earn more by choosing its numbers.
    is_own: bool,
}

impl Visit<'_> for Received {
    fn text(&mut self, text: &str) {
        self.fuel += cost::BYTE * text.len() as u64;
        self.bytes += text.len();
    }

    fn json(&mut self, json: Option<&str>) {
        let json = json.unwrap_or_default();
        self.fuel += cost::BYTE * json.len() as u64;
        self.bytes += if self.is_own { json.len() } else { weight(json) };
    }

    fn list(&mut self, entries: usize, of_records: bool) {
        let (fuel, bytes) = entry(of_records);
        self.fuel += fuel * entries as u64;
        self.bytes += bytes * entries;
    }
}

#[inline]
pub(super) fn charge(cx: &mut Cx, fuel: u64) -> Result<()> {
    let left = cx.get_fuel()?.checked_sub(fuel);
    cx.set_fuel(left.unwrap_or(0))?;
    left.map(drop).ok_or_else(|| Trap::OutOfFuel.into())
}

pub(super) fn charge_bytes(cx: &mut Cx, bytes: usize) -> Result<()> {
    charge(cx, cost::BYTE * bytes as u64)
}

/// Adds the fuel that the guest is due for this many bytes, by one of [`Extra`]'s rules.
pub(super) fn grant(
    mut store: impl AsContextMut<Data = Host>,
    rule: fn(&mut Extra, usize) -> u64,
    bytes: usize,
) -> Result<()> {
    let mut cx = store.as_context_mut();
    // A guest can overshoot between checks, and a grant must not hide that.
    let left = cx.get_fuel()?;
    if left == 0 {
        return Err(Trap::OutOfFuel.into());
    }
    let more = rule(&mut cx.data_mut().extra, bytes);
    cx.set_fuel(left.saturating_add(more))
}

/// Charges for a call and its arguments, then opens the core to it.
#[inline]
#[track_caller]
pub(super) fn enter<'a, 'b>(
    cx: &'a mut Cx,
    fuel: u64,
    arguments: impl FnOnce(&mut Sent<'b>),
) -> Result<Api<'a>> {
    let mut sent = Sent { fuel, text: cx.data().tracer.as_ref().map(|_| Vec::new()) };
    arguments(&mut sent);
    charge(cx, sent.fuel)?;
    if let (Some(tracer), Some(text)) = (&cx.data().tracer, &sent.text) {
        tracer(Trace::HostCall { function: Location::caller().line(), text });
    }
    Ok(cx.data_mut().state.api())
}

/// Grants the fuel to read an answer, and charges for making it.
pub(super) fn pay_for(cx: &mut Cx, answer: &impl Parts) -> Result<()> {
    let mut received = Received::default();
    received.all(answer);
    grant(&mut *cx, Extra::for_answer, received.bytes)?;
    charge(cx, received.fuel)
}

#[inline]
pub(super) fn earn_for_event(
    store: &mut Store<Host>,
    is_own: bool,
    arguments: impl FnOnce(&mut Received),
) -> Result<()> {
    let mut received = Received { is_own, ..Received::default() };
    arguments(&mut received);
    if received.bytes == 0 { Ok(()) } else { grant(store, Extra::for_event, received.bytes) }
}

/// For the price of a call that looks at every player, online or kept.
pub(super) fn player_count(cx: &Cx) -> u64 {
    cx.data().state.player_count() as u64
}

pub(super) fn online_count(cx: &Cx) -> u64 {
    cx.data().state.online_count() as u64
}

pub(super) fn zone_count(cx: &Cx) -> u64 {
    cx.data().state.config().zones.len() as u64
}
