//! The same handler through each language's SDK.

use std::{fs, path::Path, process::Command};

use bardo::{Answer, Package, Runtime, command};
use bardo_tests::{
    Run, bardo,
    guests::{FOUR_LINES, lua, runtime},
    repo,
};

use crate::{
    deaths::{Arena, DEATHS_PER_ROUND},
    report::{Report, Target, in_turns, median, show, time_each},
};

/// Each language, and the file that has its handler. Lua is first, as the measure of the others.
const HANDLERS: [(&str, &str, &str); 7] = [
    ("lua", "main.lua", FOUR_LINES),
    ("rust", "src/lib.rs", include_str!("handlers/lib.rs")),
    ("c", "main.c", include_str!("handlers/main.c")),
    ("go", "main.go", include_str!("handlers/main.go")),
    ("js", "main.js", include_str!("handlers/main.js")),
    ("ts", "main.ts", include_str!("handlers/main.ts")),
    ("python", "main.py", include_str!("handlers/main.py")),
];

/// The most that a death may cost, as a multiple of Lua's.
const TARGETS: [(&str, f64); 3] = [("js", 4.0), ("ts", 4.0), ("python", 8.0)];

struct Contender {
    language: &'static str,
    arena: Arena,
    file_bytes: u64,
    cold_load: f64,
    cached_load: f64,
}

impl Contender {
    fn build(folder: &Path, (language, file, source): (&'static str, &str, &str)) -> Self {
        let project = folder.join(language);
        Run::of(bardo().args(["new", "--lang", language]).arg(&project)).expect(0, &[]);
        fs::write(project.join(file), source).unwrap();
        Run::of(bardo().arg("build").arg(&project)).expect(0, &[]);

        let (built, mut gamemode) = (project.join(Package::BUILT_PATH), None);
        let mut load = || {
            let runtime = Runtime::builder().cache_dir(project.join("cache")).build().unwrap();
            time_each(1, || {
                gamemode = Some(runtime.compile(&Package::read(&built).unwrap()).unwrap())
            })
        };
        let (cold_load, cached_load) = (load(), median((0..5).map(|_| load()).collect()));
        let arena = Arena::with(&gamemode.unwrap(), DEATHS_PER_ROUND);
        let file_bytes = fs::metadata(&built).unwrap().len();
        Self { language, arena, file_bytes, cold_load, cached_load }
    }

    fn print(&mut self, death: f64, in_lua: f64) {
        let Ok(Answer::Mods { mods, .. }) = self.arena.world.peek(command::Mods::new()) else {
            unreachable!()
        };
        assert_eq!(mods[0].faults, 0, "{}", self.language);
        let cells = [
            show(death),
            format!("{:.2}x Lua's", death / in_lua),
            format!("{} fuel at most", mods[0].fuel.peak),
            format!("{} KiB", mods[0].memory.peak >> 10),
            format!("{} KiB", self.file_bytes >> 10),
            show(self.cold_load),
            format!(
                "{} ({:.1}%)",
                show(self.cached_load),
                self.cached_load / self.cold_load * 100.0
            ),
        ];
        println!("  {:8} {}", self.language, cells.join(" | "));
    }
}

pub fn each_language(report: &mut Report) {
    // `cargo bench` does not build the `bardo` command.
    Run::of(
        Command::new("cargo").args(["build", "--release", "--workspace"]).current_dir(repo("")),
    )
    .expect(0, &[]);
    let folder = tempfile::tempdir().unwrap();
    let mut contenders = HANDLERS.map(|handler| Contender::build(folder.path(), handler));
    let mut turns = contenders.each_mut().map(|contender| move || contender.arena.turn());
    let deaths = in_turns(11, turns.each_mut().map(|turn| turn as &mut dyn FnMut() -> f64));

    report.heading("Each language: a death, its fuel, memory, size, a cold load and a cached one");
    for (contender, death) in contenders.iter_mut().zip(deaths) {
        contender.print(death, deaths[0]);
    }
    for (language, most) in TARGETS {
        let at = HANDLERS.iter().position(|handler| handler.0 == language).unwrap();
        let what = format!("A death in {language} / in lua");
        report.against(&what, deaths[at] / deaths[0], "x", Target::AtMost(most));
    }
}

/// For tuning one SDK, without building the other languages.
pub fn beside_lua(file: &str) {
    let other = runtime().compile(&Package::read(repo("").join(file)).unwrap()).unwrap();
    let [mut lua, mut other] =
        [lua("four", FOUR_LINES), other].map(|gamemode| Arena::with(&gamemode, DEATHS_PER_ROUND));
    let [lua, other] = in_turns(21, [&mut || lua.turn(), &mut || other.turn()]);
    println!("{} beside Lua's {}: {:.2}x", show(other), show(lua), other / lua);
}
