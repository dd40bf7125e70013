//! The runs that `bardo fuzz` makes in a second, on the template that each language has.

use std::{fs, path::Path};

use bardo_tests::{Run, bardo};

use crate::report::{Report, Target, in_turns};

/// Each turn is a whole campaign from an empty corpus, on one thread. Loading is not counted.
fn runs_a_second(project: &Path) -> f64 {
    let mut fuzz = bardo();
    fuzz.args(["fuzz", "--json", "--runs", "2000", "--jobs", "1"]).arg(project);
    let summary = Run::of(&mut fuzz).expect(0, &[]).json_lines().pop().unwrap()["summary"].take();
    summary["runs"].as_f64().unwrap() / summary["seconds"].as_f64().unwrap()
}

pub fn python_beside_typescript(report: &Report) {
    let folder = tempfile::tempdir().unwrap();
    let [python, ts] = ["python", "ts"].map(|language| {
        let project = folder.path().join(language);
        Run::of(bardo().args(["new", "--lang", language]).arg(&project)).expect(0, &[]);
        // They would add the same to both, and flatter the ratio.
        fs::remove_file(project.join("tests/checks.lua")).unwrap();
        project
    });
    let [python, ts] = in_turns(3, [&mut || runs_a_second(&python), &mut || runs_a_second(&ts)]);
    report.heading("Fuzzing runs a second");
    report.figure("Python", format!("{python:.0}"));
    report.figure("TypeScript", format!("{ts:.0}"));
    report.against("Python / TypeScript", python / ts, "x", Target::AtLeast(0.333));
}
