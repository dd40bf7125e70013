//! What a later Bardo may add to a recording's output without making it differ.

use semver::Version;
use serde_json::Value;

/// A release, with the kinds of event and of audit event that it added. Add one at each release.
struct Release {
    version: Version,
    events: &'static str,
    audits: &'static str,
}

static RELEASES: [Release; 2] = [
    Release {
        version: Version::new(0, 1, 0),
        events: "died spawned team-changed skull-changed grave grave-removed items-changed emitted \
                 log mod-fault mod-disabled audit",
        audits: "reconnect-with-death-lock death-lock-settled grave-expired-early \
                 death-persist-retry-failed storage-recovered",
    },
    Release {
        version: Version::new(0, 2, 0),
        events: "respawn-ready item-order player-sent send-failed player-arrived",
        audits: "items-left-out order-short too-many-orders save-mismatch grave-returned grave-moved \
                 send-unconfirmed",
    },
];

impl Release {
    /// Whether this or an earlier release had the kind `name`, in the list that `kinds` picks.
    fn knew(&self, kinds: fn(&Self) -> &str, name: &Value) -> bool {
        let so_far = RELEASES.iter().filter(|release| release.version <= self.version);
        so_far.flat_map(|release| kinds(release).split_whitespace()).any(|kind| name == kind)
    }
}

/// The `seq`s of the events that one side has, and the comparison leaves out.
#[derive(Default)]
struct Skipped(Vec<u64>);

impl Skipped {
    fn up_to(&self, seq: u64) -> u64 {
        self.0.partition_point(|&skipped| skipped <= seq) as u64
    }

    /// What `seq` would be without them.
    fn rank(&self, seq: u64) -> u64 {
        seq.saturating_sub(self.up_to(seq))
    }

    fn seq_of(&self, rank: u64) -> u64 {
        let mut seq = rank;
        while self.rank(seq) < rank && seq < u64::MAX {
            seq = rank.saturating_add(self.up_to(seq));
        }
        seq
    }

    /// Events come in order, but `hello` repeats some.
    fn add(&mut self, seq: u64) {
        if self.0.last().is_none_or(|&last| last < seq) {
            self.0.push(seq);
        }
    }
}

/// Compares the output of the Bardo that made a recording with this one's.
#[derive(Default)]
pub(super) struct Additions {
    /// None unless the recording is from an earlier version, since any other is compared exactly.
    release: Option<&'static Release>,
    /// In the recording, and in the replay.
    skipped: [Skipped; 2],
}

impl Additions {
    /// A world opens that `version` recorded. Its `seq`s start afresh, unless it `continues`.
    pub fn open(&mut self, version: &str, continues: bool) {
        let ours = Version::parse(env!("CARGO_PKG_VERSION")).ok();
        let earlier = Version::parse(version).ok().filter(|theirs| Some(theirs) < ours.as_ref());
        self.release = earlier.map(|theirs| {
            RELEASES.iter().rfind(|release| release.version <= theirs).unwrap_or(&RELEASES[0])
        });
        if !continues {
            self.skipped = Default::default();
        }
    }

    pub fn are_forgiven(&self) -> bool {
        self.release.is_some()
    }

    /// The replay's `seq` for a recorded one.
    pub fn translate(&self, seq: u64) -> u64 {
        match self.release {
            Some(_) => self.skipped[1].seq_of(self.skipped[0].rank(seq)),
            None => seq,
        }
    }

    /// The steps that a failed write undid used up `seq`s unseen. Its notice shows how many.
    pub fn realign(&mut self, notices: [&Value; 2]) {
        let seqs = notices.map(|notice| notice["seq"].as_u64().unwrap_or(0));
        let ranks = [0, 1].map(|side| self.skipped[side].rank(seqs[side]));
        let ahead = usize::from(ranks[1] > ranks[0]);
        // More than this would be no shift, and is left to show as a difference.
        let excess = ranks[0].abs_diff(ranks[1]).min(100_000);
        let unseen = seqs[ahead].saturating_sub(excess)..seqs[ahead];
        if self.release.is_some() {
            unseen.for_each(|seq| self.skipped[ahead].add(seq));
        }
    }

    /// Takes out of a recorded and a replayed step the lines that are not compared.
    pub fn leave_out(&mut self, steps: [&mut Vec<Value>; 2]) {
        let Some(release) = self.release else { return };
        for (side, lines) in steps.into_iter().enumerate() {
            lines.retain(|line| {
                let is_new = !release.knew(|it| it.events, &line["event"])
                    || (line["event"] == "audit" && !release.knew(|it| it.audits, &line["name"]));
                let is_own_log = line["event"] == "log" && line["mod"].is_null();
                // What the recording has, it knew of.
                let is_skipped = line["event"].is_string() && (is_own_log || (is_new && side == 1));
                if is_skipped {
                    self.skipped[side].add(line["seq"].as_u64().unwrap_or(0));
                }
                !is_skipped
            });
        }
    }

    /// Whether a replayed line says all that the recorded one did. With `other_mods`, more in
    /// their `data` is their own doing, and no addition of Bardo's.
    pub fn agree(&self, recorded: &Value, replayed: &Value, other_mods: bool) -> bool {
        if self.release.is_none() {
            return recorded == replayed;
        }
        let rank = |side: usize, line: &Value| Some(self.skipped[side].rank(line["seq"].as_u64()?));
        // Where a script stood when its fuel ran out is a fuel figure too.
        let ran_dry = recorded["event"] == "mod-fault" && recorded["reason"] == "out-of-fuel";
        let fields = recorded.as_object().filter(|fields| !fields.is_empty());
        fields.is_some_and(|fields| {
            fields.iter().all(|(name, value)| match name.as_str() {
                "seq" => rank(0, recorded) == rank(1, replayed),
                "message" | "backtrace" if ran_dry => true,
                "message" => (replayed[name].as_str().zip(value.as_str()))
                    .is_some_and(|(new, old)| new.starts_with(old)),
                _ => has_all(name, value, &replayed[name], other_mods),
            })
        })
    }
}

/// Whether the field `name` is what it was, but for new fields at any depth.
fn has_all(name: &str, old: &Value, new: &Value, other_mods: bool) -> bool {
    match (old, new) {
        _ if name == "data" && other_mods => old == new,
        (Value::Array(old), Value::Array(new)) => {
            let entry = if name == "mods" { "a mod" } else { "" };
            old.len() == new.len()
                && old.iter().zip(new).all(|(a, b)| has_all(entry, a, b, other_mods))
        }
        // The keys of these are items and slots, not fields.
        (Value::Object(old), Value::Object(new))
            if matches!(name, "items" | "equipment") && old.len() != new.len() =>
        {
            false
        }
        (Value::Object(old), Value::Object(_)) => old.iter().all(|(field, value)| {
            let is_fuel = name == "a mod" && matches!(field.as_str(), "fuel" | "fuel_total");
            is_fuel || has_all(field, value, &new[field], other_mods)
        }),
        _ => old == new,
    }
}
