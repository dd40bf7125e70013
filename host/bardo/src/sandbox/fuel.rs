//! The fuel that a call gets on top of its own, for two kinds of work that a mod does not choose:
//! reading a large input, and collecting a large heap.

/// An input this small is read with a call's own fuel.
const SMALL_INPUT_BYTES: usize = 1 << 10;
/// By default that is 2,400 fuel a byte. The slowest SDKs read the densest JSON for 1,500.
const INPUT_BYTES_PER_CALL: u64 = 8 << 10;
/// Enough for the fullest inventory, and by default about what `timeout_ms` has time for.
const MOST_CALLS_FOR_INPUT: u64 = 200;
/// JavaScript and C read `1.7e308` with long arithmetic, for 300,000 fuel.
const BYTES_PER_EXPONENT: usize = 160;
/// Lua collects its densest heap for 4 a byte, and starts over if memory runs out meanwhile.
const SAVED_PER_HEAP_BYTE: u64 = 8;

#[derive(Default)]
pub(super) struct Extra {
    /// The mod's `fuel`.
    per_call: u64,
    /// What earlier calls left unused. Drawing on it never lifts the average above `fuel`.
    saved: u64,
    /// The instance's memory before any handler ran.
    pub initial_memory: u64,
    /// What this call has been granted for input.
    granted: u64,
    event_bytes: usize,
    largest_answer_bytes: usize,
}

impl Extra {
    pub fn new(per_call: u64) -> Self {
        Self { per_call, ..Self::default() }
    }

    /// The fuel to start a call with.
    #[inline]
    pub fn begin(&self, fuel: u64) -> u64 {
        fuel.saturating_add(self.saved)
    }

    /// Returns all that the call burned.
    #[inline]
    pub fn end(&mut self, fuel: u64, left: u64, memory: u64) -> u64 {
        let own = self.begin(fuel);
        let heap = memory.saturating_sub(self.initial_memory);
        self.saved = left.min(own).min(heap.saturating_mul(SAVED_PER_HEAP_BYTE));
        let burned = own.saturating_add(self.granted).saturating_sub(left);
        (self.granted, self.event_bytes, self.largest_answer_bytes) = (0, 0, 0);
        burned
    }

    /// Each of these returns the fuel to add. An instance begins as a copy of its file's data, for
    /// a unit a byte.
    pub fn for_file(&mut self, bytes: usize) -> u64 {
        self.granted += bytes as u64;
        bytes as u64
    }

    pub fn for_event(&mut self, bytes: usize) -> u64 {
        self.for_input(bytes, self.largest_answer_bytes)
    }

    /// Only the largest answer counts, so asking again earns nothing.
    pub fn for_answer(&mut self, bytes: usize) -> u64 {
        self.for_input(self.event_bytes, bytes.max(self.largest_answer_bytes))
    }

    fn for_input(&mut self, event_bytes: usize, answer_bytes: usize) -> u64 {
        let before = self.earned();
        (self.event_bytes, self.largest_answer_bytes) = (event_bytes, answer_bytes);
        let more = self.earned().saturating_sub(before);
        self.granted = self.granted.saturating_add(more);
        more
    }

    fn earned(&self) -> u64 {
        let bytes =
            (self.event_bytes + self.largest_answer_bytes).saturating_sub(SMALL_INPUT_BYTES);
        let bytes = (bytes as u64).min(MOST_CALLS_FOR_INPUT * INPUT_BYTES_PER_CALL);
        bytes.saturating_mul(self.per_call) / INPUT_BYTES_PER_CALL
    }
}

/// How much reading there is in JSON, in bytes.
pub(super) fn weight(text: &str) -> usize {
    // Canonical JSON gives every exponent a sign.
    let is_exponent = |&(at, _): &(usize, &str)| {
        matches!(
            text.as_bytes().get(at.wrapping_sub(1)..at + 2),
            Some([b'0'..=b'9', _, b'+' | b'-'])
        )
    };
    text.len() + BYTES_PER_EXPONENT * text.match_indices('e').filter(is_exponent).count()
}
