//! A checks file: compiling it, and running it in the sandbox beside a world.

use std::{
    collections::{BTreeMap, VecDeque},
    path::{Path, PathBuf},
};

use bardo::{
    Answer, Audience, Config, Error, Event, EventKind, FaultReason, FileError, Gamemode, Package,
    Reply, Runtime, Text, World, command, config::ModLimits, internal::Onlooker,
};
use serde::Serialize;
use serde_json::{Value, json};

use super::breach::{Breach, Rule};

const HARNESS: &str = include_str!("harness.lua");
const HARNESS_FILE: &str = "bardo-checks.lua";
/// What the harness begins a verdict with.
const MARK: char = '\u{1}';
const FUEL_PER_STEP: u64 = 100_000_000;
/// For reading the step itself.
const FUEL_PER_BYTE: u64 = 2000;
const KEPT_PRINTS: usize = 10;

#[derive(Clone)]
pub(super) struct Script {
    pub guest: Gamemode,
    path: PathBuf,
    /// Letting an hour pass is dear, so the fuzzer does it only for checks that ask.
    pub waits_for_quiet: bool,
}

/// What `check` is called with.
#[derive(Serialize)]
pub(super) struct Seen<'a> {
    pub command: &'a Value,
    pub reply: Option<&'a Reply>,
    pub events: &'a [Event],
    pub at: u64,
    pub quiet: bool,
    pub behind: bool,
}

/// The script in one match.
pub(super) struct Running {
    path: PathBuf,
    guest: Gamemode,
    onlooker: Onlooker,
    /// The first message, until it has been sent.
    opening: Option<Value>,
    printed: VecDeque<String>,
}

pub(super) fn has_word(script: &[u8], word: &str) -> bool {
    script.split(|byte| !byte.is_ascii_alphanumeric()).any(|own| own == word.as_bytes())
}

impl Script {
    /// A file that does not load is refused here, before any match.
    pub fn read(runtime: &Runtime, path: &Path) -> Result<Self, Error> {
        if !path.extension().is_some_and(|it| it.eq_ignore_ascii_case("lua")) {
            let mend = "checks are written in Lua, whatever the gamemode is in; name a .lua file";
            return Err(FileError::new(&path.display().to_string(), None, mend).into());
        }
        let own = Package::read(path)?;
        let add = |package: Package, (file, text)| package.with_script(file, text);
        let package = own.scripts().fold(Package::from_lua(HARNESS_FILE, HARNESS), add);
        let waits_for_quiet = own.scripts().any(|(_, text)| has_word(text, "quiet"));
        let script = Self { guest: runtime.compile(&package)?, path: path.into(), waits_for_quiet };
        let mut world = World::builder(Config::default()).open()?;
        let breach = script.begin(&script.guest, world.config())?.open(&mut world);
        breach.map(Breach::blame).transpose()?;
        Ok(script)
    }

    pub fn begin(&self, judged: &Gamemode, config: &Config) -> Result<Running, Error> {
        let mut limits = ModLimits::default();
        // Fuel ends a call first, so that a busy machine changes no verdict.
        (limits.timeout_ms, limits.memory_bytes) = (60_000, 512 << 20);
        (limits.log_lines, limits.output_bytes) = (u32::MAX - 1, 256 << 20);
        let file = self.path.file_name().unwrap_or_default().to_string_lossy();
        Ok(Running {
            path: self.path.clone(),
            guest: self.guest.clone(),
            onlooker: self.guest.onlooker(judged, config, limits)?,
            opening: Some(json!({ "file": file, "config": config, "mod": judged.name() })),
            printed: VecDeque::new(),
        })
    }
}

impl Running {
    fn open(&mut self, world: &mut World) -> Option<Breach> {
        let opening = self.opening.take()?;
        let breach = self.send(world, &opening)?;
        Some(Breach { kind: Rule::BrokenChecks, ..breach })
    }

    pub fn judge(&mut self, world: &mut World, seen: &Seen) -> Option<Breach> {
        #[derive(Serialize)]
        struct Message<'a> {
            #[serde(flatten)]
            seen: &'a Seen<'a>,
            players: BTreeMap<Text, Answer>,
        }
        self.open(world).or_else(|| {
            let players = named_players(world, seen);
            self.send(world, &Message { seen, players })
        })
    }

    fn send(&mut self, world: &mut World, message: &impl Serialize) -> Option<Breach> {
        let text = serde_json::to_string(message).unwrap_or_default();
        let fuel = FUEL_PER_STEP + FUEL_PER_BYTE * text.len() as u64;
        let mut logged = match world.show(&mut self.onlooker, &text, fuel) {
            Ok(logged) => logged,
            Err(fault) => {
                let why = match fault.reason {
                    FaultReason::OutOfFuel => "one step took too long; is there an endless loop?",
                    _ => &fault.message,
                };
                let message = format!("{}: {why}", self.path.display());
                let breach = Breach::new(Rule::BrokenChecks, world.now(), "", message);
                return Some(Breach { backtrace: fault.backtrace, ..breach });
            }
        };
        let verdict = logged.iter().rposition(|line| line.starts_with(MARK));
        let verdict = verdict.map(|index| logged.remove(index));
        self.printed.extend(logged);
        self.printed.drain(..self.printed.len().saturating_sub(KEPT_PRINTS));
        Some(self.breach(&verdict?, world.now()))
    }

    fn breach(&self, verdict: &str, at: u64) -> Breach {
        let (head, said) = verdict.split_once("\n\n").unwrap_or(("", verdict));
        let kind = if head.starts_with("\u{1}failed") { Rule::Check } else { Rule::BrokenChecks };
        let frames: Vec<_> = head.lines().skip(1).collect();
        let in_folder =
            |place: &str| self.path.with_file_name("").join(place).display().to_string();
        // `error` and Lua itself say where; `assert` does not.
        let message = match (said.split_once(": "), frames.first()) {
            (Some((place, rest)), _) if is_place(place) => format!("{}: {rest}", in_folder(place)),
            (_, Some(place)) => format!("{}: {said}", in_folder(place)),
            (_, None) => format!("{}: {said}", self.path.display()),
        };
        let callers =
            frames.iter().skip(1).map(|place| format!("called from {}", in_folder(place)));
        let prints = self.printed.iter().map(|line| format!("printed: {line}"));
        let backtrace = callers.chain(prints).collect::<Vec<_>>().join("\n");
        let key = format!("{} {}", frames.join(" "), self.fixed_words(said));
        Breach { backtrace, ..Breach::new(kind, at, &key, message) }
    }

    /// The words of a message that the script spells out. They tell two rules on one line apart,
    /// whatever values the message quotes.
    fn fixed_words(&self, message: &str) -> String {
        let scripts = self.guest.package().scripts().filter(|(path, _)| *path != HARNESS_FILE);
        let scripts: Vec<_> = scripts.map(|(_, text)| String::from_utf8_lossy(text)).collect();
        let is_fixed = |word: &&str| word.len() > 1 && scripts.iter().any(|it| it.contains(*word));
        message.split(|c: char| !c.is_alphabetic()).filter(is_fixed).collect::<Vec<_>>().join(" ")
    }
}

fn is_place(text: &str) -> bool {
    text.rsplit_once(':').is_some_and(|(file, line)| {
        file.to_lowercase().ends_with(".lua") && line.parse::<u32>().is_ok()
    })
}

/// What the `player` command says of each player in the step. All players would cost a crowd dear.
fn named_players(world: &World, seen: &Seen) -> BTreeMap<Text, Answer> {
    let fields = ["player", "killer", "attacker"].iter();
    let mut keys: Vec<&str> = fields.filter_map(|field| seen.command[field].as_str()).collect();
    for event in seen.events {
        if let Audience::Player { to, .. } = &event.audience {
            keys.push(to);
        }
        match &event.kind {
            EventKind::Died { player, killer, assists, .. } => {
                keys.extend([player].into_iter().chain(killer).chain(assists).map(Text::as_str));
            }
            EventKind::Spawned { player, .. }
            | EventKind::TeamChanged { player, .. }
            | EventKind::SkullChanged { player, .. } => keys.push(player),
            EventKind::ItemOrder(order) => keys.push(&order.player),
            _ => {}
        }
    }
    keys.sort_unstable();
    keys.dedup();
    let ask = |key: &str| Some((key.into(), world.peek(command::Player::new(key)).ok()?));
    keys.into_iter().filter_map(ask).collect()
}
