//! Measures TOML before a tree is built of it. The `toml` crate limits dotted keys and inline
//! tables apart, but they multiply, and whatever walks or drops the tree then overflows its stack.

use toml_parser::{
    ErrorSink, Expected, ParseError, Source, Span,
    decoder::Encoding,
    parser::{EventReceiver, parse_document},
};

use super::{MAX_DEPTH, too_deep};

/// A table takes a kilobyte of memory and two bytes of text, so a limit on bytes would not do.
const MAX_TABLES: usize = 200_000;
const MAX_TOKENS: usize = 2_000_000;

/// Why a text is not read, and the offset of the cause.
pub(super) enum Flaw {
    Syntax(String, Option<usize>),
    Excess(String, usize),
}

/// Broken syntax is refused here too: the measure of it would be a guess.
pub(super) fn check(text: &str) -> Result<(), Flaw> {
    let tokens: Vec<_> = Source::new(text).lex().take(MAX_TOKENS + 1).collect();
    if let Some(token) = tokens.get(MAX_TOKENS) {
        let message = format!("has over {MAX_TOKENS} words and signs; make it shorter");
        return Err(Flaw::Excess(message, token.span().start()));
    }
    let (mut gauge, mut error) = (Gauge::default(), None);
    parse_document(&tokens, &mut gauge, &mut error);
    gauge.excess.or(error.as_ref().map(syntax)).map_or(Ok(()), Err)
}

fn syntax(error: &ParseError) -> Flaw {
    let word = |expected: &Expected| match expected {
        Expected::Literal("\n") => Some("newline".into()),
        Expected::Literal(text) => Some(format!("`{text}`")),
        Expected::Description(words) => Some((*words).to_owned()),
        _ => None,
    };
    let expected: Vec<_> = error.expected().into_iter().flatten().filter_map(word).collect();
    let mut message = error.description().to_owned();
    if !expected.is_empty() {
        message += &format!(", expected {}", expected.join(", "));
    }
    Flaw::Syntax(message, error.unexpected().map(|span| span.start()))
}

#[derive(Default)]
struct Gauge {
    /// The parts of the latest `[header]`.
    header: usize,
    /// The parts of the key whose value comes next.
    key: usize,
    /// The depth inside each array and inline table that is open.
    open: Vec<usize>,
    tables: usize,
    excess: Option<Flaw>,
}

impl Gauge {
    fn depth(&self) -> usize {
        self.open.last().unwrap_or(&self.header) + self.key
    }

    fn fits(&mut self, at: Span) -> bool {
        if self.excess.is_none() && self.depth() > MAX_DEPTH {
            self.excess = Some(Flaw::Excess(too_deep(), at.start()));
        } else if self.excess.is_none() && self.tables > MAX_TABLES {
            let message = format!("has over {MAX_TABLES} tables; make it shorter");
            self.excess = Some(Flaw::Excess(message, at.start()));
        }
        self.excess.is_none()
    }

    fn enter(&mut self, at: Span) -> bool {
        // What has no key is in an array, one level down.
        self.key = self.key.max(1);
        self.open.push(self.depth());
        self.key = 0;
        self.fits(at)
    }

    fn begin_header(&mut self) {
        (self.header, self.key, self.tables) = (0, 0, self.tables + 1);
    }
}

impl EventReceiver for Gauge {
    fn std_table_open(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.begin_header();
    }

    fn std_table_close(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.header = std::mem::take(&mut self.key);
    }

    fn array_table_open(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.begin_header();
    }

    fn array_table_close(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.header = std::mem::take(&mut self.key) + 1;
    }

    fn inline_table_open(&mut self, at: Span, _: &mut dyn ErrorSink) -> bool {
        self.tables += 1;
        self.enter(at)
    }

    fn inline_table_close(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.open.pop();
    }

    fn array_open(&mut self, at: Span, _: &mut dyn ErrorSink) -> bool {
        self.enter(at)
    }

    fn array_close(&mut self, _: Span, _: &mut dyn ErrorSink) {
        self.open.pop();
    }

    fn simple_key(&mut self, at: Span, _: Option<Encoding>, _: &mut dyn ErrorSink) {
        self.tables += usize::from(self.key > 0);
        self.key += 1;
        self.fits(at);
    }

    fn scalar(&mut self, _: Span, _: Option<Encoding>, _: &mut dyn ErrorSink) {
        self.key = 0;
    }
}
