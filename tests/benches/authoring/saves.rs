//! From saving a Python file to its running in `bardo dev`.

use std::{fs, path::PathBuf, process::Command};

use bardo_tests::{Run, bardo, dev, network::Server, with_toolchains};
use serde_json::Value;
use tempfile::TempDir;

use crate::report::{Report, Target, in_turns, time_each};

/// `bardo dev` on a new gamemode of its own template.
struct Author {
    server: Server,
    main: PathBuf,
    saves: u32,
    _folder: TempDir,
}

impl Author {
    fn start(program: &dyn Fn() -> Command, args: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mode = folder.path().join("mode");
        Run::of(program().args(["new", "--lang", "python"]).arg(&mode)).expect(0, &[]);
        let mut program = program();
        program.env("BARDO_CACHE_DIR", folder.path().join("cache"));
        let server = dev::start(program, folder.path(), &format!("mode --players 0 {args}"));
        assert_eq!(dev::settle(&server)[1], Value::Null);
        Self { server, main: mode.join("main.py"), saves: 0, _folder: folder }
    }

    /// The time ends at a death that shows the new code.
    fn save(&mut self) -> f64 {
        self.saves += 1;
        let handler = format!("\n\ndef player_death(_):\n    emit('save', {})\n", self.saves);
        let text = fs::read_to_string(&self.main).unwrap() + &handler;
        time_each(1, || {
            assert_eq!(dev::save(&self.server, &self.main, &text), Value::Null);
            let death = self.server.link("main").kill(&format!("p{}", self.saves));
            assert_eq!(death.one("emitted")["data"], self.saves);
        })
    }
}

/// With no other program, the measure is this one under `--record`, where every save builds.
pub fn beside_a_full_build(report: &Report, other: Option<PathBuf>) {
    let mut ours = Author::start(&bardo, "");
    let (name, mut theirs) = match &other {
        Some(program) => ("the other version", Author::start(&|| with_toolchains(program), "")),
        None => ("a full build", Author::start(&bardo, "--record match.rec")),
    };
    let [ours, theirs] = in_turns(3, [&mut || ours.save(), &mut || theirs.save()]);
    report.heading("From saving a Python file to its running in `bardo dev`");
    report.time("this version", ours);
    report.time(name, theirs);
    report.against(&format!("this / {name}"), ours / theirs, "x", Target::AtMost(0.25));
}
