//! Results as JUnit XML, which CI services show.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use bardo_author::has_extension;
use quick_xml::{
    Writer,
    events::{BytesDecl, BytesText, Event},
};

use crate::terminal::safe;

pub struct Case {
    pub name: String,
    pub failure: Option<String>,
}

/// For `--junit`: a slip such as `--junit main.lua` must not cost the author a file.
pub fn report_path(text: &str) -> Result<PathBuf, &'static str> {
    let path = PathBuf::from(text);
    let is_other = path.is_file()
        && !has_extension(&path, &["xml"])
        && fs::read(&path).is_ok_and(|bytes| !bytes.is_empty() && !bytes.starts_with(b"<?xml"));
    if is_other { Err("that file exists and is no report; name an .xml file") } else { Ok(path) }
}

/// XML has no way to hold most control characters, so they are spelled out.
fn printable(text: &str) -> String {
    let text = text.lines().map(safe).collect::<Vec<_>>().join("\n");
    text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn write_case(xml: &mut Writer<Vec<u8>>, suite: &str, case: &Case) -> io::Result<()> {
    let name = printable(&case.name);
    let element = xml
        .create_element("testcase")
        .with_attributes([("classname", suite), ("name", name.as_str())]);
    let Some(failure) = case.failure.as_deref().map(printable) else {
        return element.write_empty().map(drop);
    };
    let written = element.write_inner_content(|xml| {
        let message = ("message", failure.lines().next().unwrap_or_default());
        let element = xml.create_element("failure").with_attribute(message);
        element.write_text_content(BytesText::new(&failure)).map(drop)
    });
    written.map(drop)
}

fn report(suite: &str, cases: &[Case]) -> io::Result<Vec<u8>> {
    let failures = cases.iter().filter(|case| case.failure.is_some()).count().to_string();
    let (suite, tests) = (printable(suite), cases.len().to_string());
    let counts = [("tests", tests.as_str()), ("failures", failures.as_str()), ("errors", "0")];
    let mut xml = Writer::new_with_indent(Vec::new(), ' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(counts).write_inner_content(|xml| {
        let element = xml.create_element("testsuite").with_attribute(("name", suite.as_str()));
        let written = element.with_attributes(counts).write_inner_content(|xml| {
            cases.iter().try_for_each(|case| write_case(xml, &suite, case))
        });
        written.map(drop)
    })?;
    xml.get_mut().push(b'\n');
    Ok(xml.into_inner())
}

pub fn write(path: &Path, suite: &str, cases: &[Case]) -> Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    (folder.and_then(|()| fs::write(path, report(suite, cases)?)))
        .with_context(|| format!("cannot write {}", path.display()))
}
