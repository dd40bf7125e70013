use bardo::Gamemode;
use serde_json::json;

use super::{Project, answers, faults, follows_the_seed, place, probe, spawns_raised, world};

const DEPENDENCIES: &str = r#"dependencies = [
  "attrs==26.1.0",
  "more-itertools==11.2.1",
  "python-dateutil==4.0.0",
  "sortedcontainers==2.4.0",
  "tabulate==0.10.0",
  "tzdata>=2025",
]"#;

#[test]
fn runs_with_five_packages_from_pypi() {
    let project = Project::new("ordinary", "python");
    project.take_ordinary("main.py");
    project.replace("pyproject.toml", "dependencies = []", DEPENDENCIES);
    project.run("build", &[]).expect(0, &[]);
    let gamemode = project.load("1.1");
    let mut game = world(&gamemode, 1);

    let first = probe(&mut game, "logging");
    assert!(first.log()[0].contains("every world gets the same picks"), "{first:?}");
    assert!(first.log()[1].starts_with(&place("main.py", "uuid4()")), "{first:?}");
    assert_eq!(first.log()[2..], ["3 left"]);

    let packages = json!({
        "attrs": {"kills": 2},
        "dateutil": "2026-02-28 00:00:00",
        "sorted": ["a", "b"],
        "itertools": [[0, 1], [2]],
        "tabulate": "ann  3",
    });
    answers(&mut game, packages);
    let library = json!({
        "strptime": "2026-10-31T10:30:00",
        "codecs": [[0x4f, 4], [0xd1], b"xn--41a"],
        "library": ["b", "4f3f"],
        "decimal": "0.3",
        "late": "1/2",
        "named": 1,
        // The one that the build asks pip for.
        "version": [3, 14],
        "zone": "2:00:00",
        // What CPython's `Random(0)` gives anywhere.
        "seeded": 49,
    });
    answers(&mut game, library);
    follows_the_seed(&gamemode, "random");
    values_are_as_their_classes_make_them(&gamemode);
    assert_eq!(spawns_raised(&gamemode), 0);

    faults(&mut game, "missing", &[&place("main.py", "WAVE"), "put `import wave` at the top"]);
    faults(&mut game, "no codec", &["`codecs.lookup('cp850')`"]);
    faults(&mut game, "late zone", &["make the ZoneInfo at the top"]);
    faults(&mut game, "socket", &["has no network"]);
    faults(&mut game, "file", &["has no files"]);
}

fn values_are_as_their_classes_make_them(gamemode: &Gamemode) {
    let mut game = world(gamemode, 1);
    game.join("ann");
    let output = game.ok(json!({"op": "death", "player": "ann", "position": [0, 0, 0]}));
    let expected = json!({
        "equal": true,
        "classes": ["Death", "Life", "Vec3"],
        "fields": true,
        "frozen": [true, true, true],
        "point": "Spawn(position=Vec3(x=0.0, y=0.0, z=0.0), heading=90, interior=0, data=None)",
        "answers": ["True", "already-decided"],
    });
    assert_eq!(output.one("emitted")["data"], expected);
    assert!(output.log().contains(&"no line break"), "{output:?}");
}

#[test]
fn a_dependency_that_cannot_be_built_in_is_named_with_the_mend() {
    let project = Project::new("native", "python");
    project.replace("pyproject.toml", "dependencies = []", r#"dependencies = ["numpy==2.2.0"]"#);
    project.run("build", &[]).expect(2, &["numpy", "pure Python wheel"]);
    project.replace("pyproject.toml", "numpy==2.2.0", "--help");
    project.run("build", &[]).expect(2, &["\"--help\" is no dependency"]);
}
