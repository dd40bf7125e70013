//! Probes for Lua. Lines keep their numbers.

use std::collections::BTreeMap;

/// The first look at a probe reports it; later ones cost one table read.
const PRELUDE: &str = "do local value, set = bardo.items.value, rawset \
    if not rawget(_G, '__probe') then set(_G, '__probe', setmetatable({}, { __index = \
    function(seen, n) set(seen, n, true) value('\\1' .. n) return true end })) end end ";

/// The keywords after which an expression, or the rest of a statement, must come.
const UNFINISHED: [&str; 13] = [
    "and", "elseif", "for", "function", "goto", "if", "in", "local", "not", "or", "return",
    "until", "while",
];

/// What `end` closes.
#[derive(PartialEq)]
enum Block {
    If,
    Loop,
    /// With the number of brackets that were open around it.
    Function(u32),
}

#[derive(Default)]
struct Prober {
    out: Vec<u8>,
    count: u32,
    lines: BTreeMap<u32, u32>,
    /// The probe that has run whenever the next statement does.
    current: Option<u32>,
    blocks: Vec<Block>,
    brackets: u32,
    in_signature: bool,
    /// Whether the last token needs more to follow.
    is_unfinished: bool,
}

/// The script with probes numbered on from `count`, and the probe of each line that begins a
/// statement.
pub(super) fn with_probes(script: &[u8], count: &mut u32) -> (Vec<u8>, BTreeMap<u32, u32>) {
    let mut rest = script.strip_prefix("\u{feff}".as_bytes()).unwrap_or(script);
    if rest.starts_with(b"#") {
        rest = &rest[line_length(rest)..];
    }
    let mut prober = Prober { out: PRELUDE.into(), count: *count, ..Prober::default() };
    let (mut line, mut last_line) = (1, 0);
    while !rest.is_empty() {
        let length = token_length(rest).min(rest.len());
        let token = &rest[..length];
        let is_code = !token[0].is_ascii_whitespace() && !token.starts_with(b"--");
        if is_code {
            prober.add(token, Some(line).filter(|_| line > last_line));
        } else {
            prober.out.extend(token);
        }
        let ends_line = |&at: &usize| {
            rest[at] == b'\n' || (rest[at] == b'\r' && rest.get(at + 1) != Some(&b'\n'))
        };
        line += (0..length).filter(ends_line).count() as u32;
        last_line = if is_code { line } else { last_line };
        rest = &rest[length..];
    }
    *count = prober.count;
    (prober.out, prober.lines)
}

impl Prober {
    fn probe(&mut self, before: &str, after: &str) -> u32 {
        self.count += 1;
        self.out.extend(format!("{before}__probe[{}]{after}", self.count).as_bytes());
        self.count
    }

    fn statement(&mut self) -> u32 {
        let probe = self.probe(" if ", " then end ");
        *self.current.insert(probe)
    }

    fn begins_statement(&self, token: &[u8]) -> bool {
        match token {
            b"break" | b"for" | b"goto" | b"if" | b"local" | b"repeat" | b"return" | b"while" => {
                true
            }
            b"and" | b"do" | b"else" | b"elseif" | b"end" | b"in" | b"or" | b"then" | b"until" => {
                false
            }
            [first, ..] if first.is_ascii_alphabetic() || *first == b'_' => {
                self.brackets == 0 && !self.is_unfinished
            }
            _ => false,
        }
    }

    /// `line` is given for the first token on it.
    fn add(&mut self, token: &[u8], line: Option<u32>) {
        if let Some(line) = line.filter(|_| self.begins_statement(token)) {
            let probe = self.current.unwrap_or_else(|| self.statement());
            self.lines.insert(line, probe);
        }
        self.out.extend(token);
        match token {
            b"if" => self.blocks.push(Block::If),
            b"function" => {
                self.blocks.push(Block::Function(std::mem::take(&mut self.brackets)));
                self.in_signature = true;
            }
            b"(" | b"[" | b"{" => self.brackets += 1,
            b")" | b"]" | b"}" => {
                self.brackets = self.brackets.saturating_sub(1);
                if token == b")" && std::mem::take(&mut self.in_signature) {
                    self.statement();
                }
            }
            b"and" => _ = self.probe(" ", " and "),
            b"elseif" => {
                let probe = self.probe(" ", " and ");
                self.lines.extend(line.map(|line| (line, probe)));
            }
            b"then" | b"else" | b"repeat" => _ = self.statement(),
            b"do" => {
                self.blocks.push(Block::Loop);
                self.statement();
            }
            b"end" => {
                self.current = None;
                match self.blocks.pop() {
                    Some(Block::If) => _ = self.statement(),
                    Some(Block::Function(brackets)) => self.brackets = brackets,
                    _ => {}
                }
            }
            // What follows these may be skipped, or jumped to.
            b"until" | b"assert" | b"error" | b"goto" => self.current = None,
            b":" if self.out.ends_with(b"::") => self.current = None,
            _ => {}
        }
        self.is_unfinished = match token {
            [b')' | b']' | b'}' | b';'] => false,
            [one] if one.is_ascii_punctuation() && *one != b'_' => true,
            _ => UNFINISHED.iter().any(|word| word.as_bytes() == token),
        };
    }
}

fn line_length(text: &[u8]) -> usize {
    text.iter().position(|byte| b"\r\n".contains(byte)).unwrap_or(text.len())
}

fn token_length(text: &[u8]) -> usize {
    let is_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    match text {
        [b'-', b'-', comment @ ..] => {
            2 + long_length(comment).unwrap_or_else(|| line_length(comment))
        }
        [b'[', ..] => long_length(text).unwrap_or(1),
        [quote @ (b'"' | b'\''), ..] => {
            let mut at = 1;
            while let Some(byte) = text.get(at).filter(|byte| *byte != quote) {
                at += if *byte == b'\\' { 2 } else { 1 };
            }
            at + 1
        }
        _ => text.iter().take_while(is_name).count().max(1),
    }
}

/// The length of a `[==[ long string ]==]`, if one starts here.
fn long_length(text: &[u8]) -> Option<usize> {
    let level = text.strip_prefix(b"[")?.iter().take_while(|&&byte| byte == b'=').count();
    text.get(level + 1).filter(|&&byte| byte == b'[')?;
    let close = [b"]", &text[1..=level], b"]"].concat();
    let end = text.windows(close.len()).position(|window| window == close);
    Some(end.map_or(text.len(), |end| end + close.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn probe(script: &str) -> (String, Vec<(u32, u32)>) {
        let (probed, lines) = with_probes(script.as_bytes(), &mut 0);
        (String::from_utf8(probed).unwrap()[PRELUDE.len()..].into(), lines.into_iter().collect())
    }

    #[test]
    fn probes_go_into_code_and_nowhere_else() {
        let script =
            "#!lua\nfunction f(a) -- then\n if a and 'do\\'' then x = [=[ else ]] ]=] end end";
        assert_eq!(
            probe(script).0,
            "\n if __probe[1] then end function f(a) if __probe[2] then end  -- then\n if a and \
             __probe[3] and  'do\\'' then if __probe[4] then end  x = [=[ else ]] ]=] end if \
             __probe[5] then end  end"
        );
    }

    #[test]
    fn only_a_line_that_begins_a_statement_counts() {
        let script = "local t = {\r\n a = function()\r\n  return\r\n   x\r\n end,\r\n b = [[\r\nc]],\r\n}\r\
                      -- no\nf(t) y =\n z\nassert(y)\ng()";
        assert_eq!(probe(script).1, [(1, 1), (3, 2), (10, 3), (12, 3), (13, 4)]);
    }
}
