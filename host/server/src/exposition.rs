//! The parts of Prometheus's text format.

use std::fmt::{self, Write};

use bardo_runner::text::safe;

pub fn label(name: &str, value: &str) -> String {
    format!("{name}=\"{}\"", safe(value).replace('\\', r"\\").replace('"', "\\\""))
}

/// A name that ends in `_total` is a counter.
pub fn heading(out: &mut String, name: &str, help: &str) -> fmt::Result {
    let kind = match name.rsplit('_').next() {
        Some("total") => "counter",
        Some("seconds") => "histogram",
        _ => "gauge",
    };
    writeln!(out, "# HELP {name} {help}\n# TYPE {name} {kind}")
}
