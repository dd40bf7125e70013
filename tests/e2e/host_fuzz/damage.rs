//! Good input, damaged.

use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;

use super::for_seeds;

const NUMBERS: [&str; 16] = [
    "0",
    "1",
    "-1",
    "0.5",
    "-0.0",
    "255",
    "2147483647",
    "2147483648",
    "4294967295",
    "4294967296",
    "9223372036854775807",
    "18446744073709551615",
    "1e308",
    "1e999",
    "nan",
    "inf",
];
const TOKENS: [&str; 20] = [
    "null", "true", "[]", "{}", "[", "]", "{", "\"", "\"\"", ",", "\\u0000", "\\ud800", "\r\n",
    "\n", "\u{feff}", "é", "\0", "#", "--[[", "=",
];

pub fn damage(good: &[u8], rng: &mut Pcg64Mcg) -> Vec<u8> {
    let mut bytes = good.to_vec();
    for _ in 0..*[1, 1, 1, 2, 3, 8].choose(rng).unwrap() {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + rng.random_range(0..12));
        let digits =
            |from: usize| bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        let (range, with) = match rng.random_range(0..12) {
            0..6 => {
                let at = (start..bytes.len()).find(|&at| digits(at) > 0).unwrap_or(start);
                (at..at + digits(at), NUMBERS.choose(rng).unwrap().as_bytes().to_vec())
            }
            6 => (start..end, TOKENS.choose(rng).unwrap().as_bytes().to_vec()),
            7 => (
                start..start,
                TOKENS.choose(rng).unwrap().repeat(*[1, 200].choose(rng).unwrap()).into(),
            ),
            8 => (start..end, Vec::new()),
            9 => (start..bytes.len().min(start + 1), vec![rng.random()]),
            10 => (
                start..start,
                good.iter().skip(rng.random_range(0..=good.len())).take(80).copied().collect(),
            ),
            _ => (start..bytes.len(), Vec::new()),
        };
        bytes.splice(range, with);
    }
    bytes
}

pub fn damage_text(good: &str, rng: &mut Pcg64Mcg) -> String {
    String::from_utf8_lossy(&damage(good.as_bytes(), rng)).into()
}

/// For bytes whose reader would notice anything that moved.
pub fn damage_in_place(bytes: &mut [u8], rng: &mut Pcg64Mcg) {
    let used: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at] != 0).collect();
    for _ in 0..rng.random_range(1..4) {
        let Some(&at) = used.choose(rng) else { return };
        bytes[at] =
            if bytes[at].is_ascii_digit() { rng.random_range(b'0'..=b'9') } else { rng.random() };
    }
}

/// Counts the inputs that were accepted: a target that refuses them all tests one `if`.
pub fn accepts_some(target: &str, count: u64, mut run: impl FnMut(&mut Pcg64Mcg) -> bool) {
    let mut accepted = 0;
    for_seeds(target, count, |rng| accepted += u64::from(run(rng)));
    assert!(accepted > 0);
}
