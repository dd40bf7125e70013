//! The strings in compiled code. They have no ends to find them by, and short ones are not even in
//! its data: a compiler compares those as numbers.

use std::collections::BTreeSet;

use wasmparser::{DataKind, Operator, Parser, Payload};

pub(super) const MAX_WORD_BYTES: usize = 48;
/// An interpreter has more than any campaign could try.
const MAX_WORDS: usize = 20_000;

#[derive(Default)]
struct Module<'a> {
    /// Data by address.
    segments: Vec<(usize, &'a [u8])>,
    /// Each constant that may be an address, with the next constant, which may be a length.
    pointers: Vec<(usize, usize)>,
}

pub(super) fn strings(component: &[u8]) -> Vec<String> {
    let (mut words, mut module) = (BTreeSet::new(), Module::default());
    for payload in Parser::new(0).parse_all(component).map_while(Result::ok) {
        match payload {
            Payload::DataSection(section) => {
                for data in section.into_iter().map_while(Result::ok) {
                    if let DataKind::Active { offset_expr, .. } = data.kind
                        && let Ok(Operator::I32Const { value }) =
                            offset_expr.get_operators_reader().read()
                    {
                        module.segments.push((value as u32 as usize, data.data));
                    }
                }
            }
            Payload::CodeSectionEntry(body) => {
                let operators = body.get_operators_reader().into_iter().flatten();
                let constants: Vec<i64> = (operators.map_while(Result::ok))
                    .filter_map(|operator| match operator {
                        Operator::I32Const { value } => Some((value as u32).into()),
                        Operator::I64Const { value } => Some(value),
                        _ => None,
                    })
                    .collect();
                let lengths = constants.iter().skip(1).chain(&[0]);
                module
                    .pointers
                    .extend(constants.iter().zip(lengths).map(|(&a, &n)| (a as usize, n as usize)));
                inlined(&constants, &mut words);
            }
            Payload::End(_) => std::mem::take(&mut module).harvest(&mut words),
            _ => {}
        }
    }
    // Evenly thinned, so that no part of the alphabet is lost.
    let stride = words.len().div_ceil(MAX_WORDS).max(1);
    words.into_iter().step_by(stride).collect()
}

fn is_wordy(bytes: &[u8]) -> bool {
    let fits = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-:./! ".contains(byte);
    (1..=MAX_WORD_BYTES).contains(&bytes.len())
        && bytes.iter().all(fits)
        && bytes.iter().filter(|&&byte| byte == b' ').count() < 2
}

fn add(words: &mut BTreeSet<String>, bytes: &[u8]) {
    if bytes.len() > 1 && is_wordy(bytes) {
        words.insert(String::from_utf8_lossy(bytes).into());
    }
}

/// Joins neighbouring constants that spell something. The last piece may overlap the one before.
fn inlined(constants: &[i64], words: &mut BTreeSet<String>) {
    let spelling = |constant: &i64| {
        let bytes = constant.to_le_bytes();
        let length = 8 - constant.leading_zeros() as usize / 8;
        Some(bytes[..length].to_vec()).filter(|piece| is_wordy(piece))
    };
    let pieces: Vec<Vec<u8>> = constants.iter().filter_map(spelling).collect();
    for (index, first) in pieces.iter().enumerate().filter(|(_, piece)| piece.len() > 1) {
        let mut word = first.clone();
        add(words, &word);
        for piece in pieces[index + 1..].iter().take(3).take_while(|p| p.len() <= first.len()) {
            for overlap in (1..piece.len()).filter(|&overlap| word.ends_with(&piece[..overlap])) {
                add(words, &[&word, &piece[overlap..]].concat());
            }
            word.extend(piece);
            add(words, &word);
        }
    }
}

impl Module<'_> {
    fn at(&self, address: usize) -> Option<&[u8]> {
        let after = self.segments.partition_point(|(start, _)| *start <= address);
        let (start, data) = self.segments.get(after.checked_sub(1)?)?;
        data.get(address - start..)
    }

    fn harvest(mut self, words: &mut BTreeSet<String>) {
        self.segments.sort_by_key(|(start, _)| *start);
        for (start, data) in &self.segments {
            // Tables of addresses and lengths, strings that end in a zero, and a script's quotes.
            let cells = data.get(start.wrapping_neg() % 4..).unwrap_or_default().as_chunks::<4>().0;
            let cell = |bytes| u32::from_le_bytes(bytes) as usize;
            let pairs = cells.windows(2).map(|pair| (cell(pair[0]), cell(pair[1])));
            self.pointers.extend(pairs.filter(|(_, length)| (2..=MAX_WORD_BYTES).contains(length)));
            let runs = data.split(|byte| !(b' '..=b'~').contains(byte) || b"\"'".contains(byte));
            runs.filter(|run| run.len() > 2).for_each(|run| add(words, run));
        }
        for &(address, length) in &self.pointers {
            let Some(data) = self.at(address) else { continue };
            let data = &data[..data.len().min(MAX_WORD_BYTES + 1)];
            add(words, data.get(..length).unwrap_or_default());
            add(words, data.split(|&byte| byte == 0).next().unwrap_or_default());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn joins_the_pieces_of_an_inlined_comparison() {
        let constant = |text: &[u8; 4]| i64::from(u32::from_le_bytes(*text));
        let mut words = BTreeSet::new();
        inlined(&[7, constant(b"rail"), 3, constant(b"lgun"), 0], &mut words);
        inlined(&[constant(b"knif"), i64::from(b'e')], &mut words);
        assert!(words.contains("railgun") && words.contains("knife"), "{words:?}");
    }
}
