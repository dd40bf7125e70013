//! Results as JUnit XML, which CI services show.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use bardo_author::has_extension;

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

/// XML has no way to hold most control characters, so they are spelled out first.
fn escape(text: &str) -> String {
    let text = text.lines().map(safe).collect::<Vec<_>>().join("\n");
    let text = text.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn write(path: &Path, suite: &str, cases: &[Case]) -> Result<()> {
    let (suite, tests) = (escape(suite), cases.len());
    let failures = cases.iter().filter(|case| case.failure.is_some()).count();
    let counts = format!(r#"tests="{tests}" failures="{failures}" errors="0""#);
    let mut xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"{suite}\" {counts}>\n"
    );
    for Case { name, failure } in cases {
        xml += &format!(r#"    <testcase classname="{suite}" name="{}">"#, escape(name));
        if let Some(failure) = failure.as_deref().map(escape) {
            let first_line = failure.lines().next().unwrap_or_default();
            xml += &format!(r#"<failure message="{first_line}">{failure}</failure>"#);
        }
        xml += "</testcase>\n";
    }
    xml += "  </testsuite>\n</testsuites>\n";
    (path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, xml)))
        .with_context(|| format!("cannot write {}", path.display()))
}
