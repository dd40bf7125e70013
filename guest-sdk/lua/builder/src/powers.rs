//! The table with which the engine reads and writes decimals.

use std::fmt::Write;

const LEAST: i32 = -342;
const GREATEST: i32 = 324;
/// Enough that the least power keeps 128 bits.
const FRACTION_WORDS: usize = 42;

/// A C header with the first 128 bits of each power of ten, rounded down.
pub fn header() -> Result<String, std::fmt::Error> {
    let mut text = format!("enum {{ LEAST_POWER = {LEAST} }};\n");
    text.push_str("static const Wide powers_of_ten[] = {\n");
    for exponent in LEAST..=GREATEST {
        let bits = leading_bits(&power_of_ten(exponent));
        writeln!(text, "  {{{:#x}, {:#x}}},", bits >> 64, bits as u64)?;
    }
    Ok(text + "};\n")
}

/// In fixed point, the most significant word first.
fn power_of_ten(exponent: i32) -> Vec<u32> {
    let mut words = vec![0; 2 * FRACTION_WORDS];
    words[FRACTION_WORDS - 1] = 1;
    for _ in 0..exponent.abs() {
        let mut carry = 0;
        if exponent > 0 {
            for word in words.iter_mut().rev() {
                let product = u64::from(*word) * 10 + carry;
                (*word, carry) = (product as u32, product >> 32);
            }
        } else {
            for word in &mut words {
                let dividend = carry << 32 | u64::from(*word);
                (*word, carry) = ((dividend / 10) as u32, dividend % 10);
            }
        }
    }
    words
}

fn leading_bits(words: &[u32]) -> u128 {
    let bits = words.iter().flat_map(|word| (0..32).rev().map(move |bit| word >> bit & 1));
    bits.skip_while(|&bit| bit == 0).take(128).fold(0, |all, bit| all << 1 | u128::from(bit))
}
