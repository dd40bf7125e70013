//! `bardo dev` runs most saves of a Python gamemode without a build.

use bardo_tests::{
    bardo, dev,
    network::{Server, folder},
};
use serde_json::{Value, json};

const MANIFEST: &str = "name = 'rule'\nversion = '1.0.0'\nlanguage = 'python'\napi = '1.1'\n\
                        [settings]\nword = 'one'";
/// Its top level leaves marks on libraries, which the next version must not find.
const MAIN: &str = r#"import json, logging, random
from bardo import emit
from rules import delay

json.marks = getattr(json, "marks", 0) + 1
logging.getLogger().addHandler(logging.StreamHandler())
print("at the top level")
FIXED = random.Random(0)
settings = {}

def start(given):
    settings.update(given)

def player_death(death):
    import fractions
    marks = [json.marks, len(logging.getLogger().handlers), FIXED.randrange(100)]
    emit("seen", [settings["word"], str(fractions.Fraction(delay.MS, 4)), marks])

def _needs_a_terminal():
    import _pyrepl.readline  # The build finds it, and fails to import it.
"#;

fn builds(server: &Server) -> usize {
    server.log().matches(r#""building""#).count()
}

#[test]
fn a_python_save_runs_as_a_build_of_it_would_and_builds_only_if_it_must() {
    let files =
        folder(&[("gamemode.toml", MANIFEST), ("main.py", MAIN), ("rules/delay.py", "MS = 1")]);
    let server = dev::start(bardo(), files.path(), "--players 0");
    let save = |name: &str, text: &str| dev::save(&server, &files.path().join(name), text);
    let mut players = 0..;
    let mut death = || server.link("main").kill(&format!("p{}", players.next().unwrap()));
    let seen = |word: &str, delay: &str| json!([word, delay, [1, 1, 49]]);
    assert_eq!(dev::settle(&server)[1], Value::Null);
    assert_eq!(death().one("emitted")["data"], seen("one", "1/4"));

    assert_eq!(save("rules/delay.py", "MS = 2"), Value::Null);
    assert_eq!(death().one("emitted")["data"], seen("one", "1/2"));
    assert_eq!(save("gamemode.toml", &MANIFEST.replace("one", "two")), Value::Null);
    for (text, words) in [
        ("\nMS = (", ["rules/delay.py\", line 2", "SyntaxError"]),
        ("MS = 1\nMS = SM + 1", ["rules/delay.py\", line 2", "MS = SM + 1"]),
        ("import bardo\nbardo.random()", ["main.py\", line 3", "move this call into start()"]),
    ] {
        let error = save("rules/delay.py", text);
        assert!(words.iter().all(|word| error.as_str().unwrap().contains(word)), "{error}");
    }
    assert_eq!(death().one("emitted")["data"], seen("two", "1/2"));

    // The instance that follows a fault has the newer sources too.
    assert_eq!(save("rules/delay.py", "MS = None"), Value::Null);
    for _ in 0..2 {
        let fault = death().one("mod-fault")["message"].to_string();
        assert!(fault.contains("main.py:17: TypeError"), "{fault}");
    }
    assert_eq!(builds(&server), 1, "{}", server.log());
    assert!(!server.log().contains("at the top level"));

    // Without a build, the file would seem absent, and this would run.
    let error = save("rules/delay.py", "import os\nassert not os.path.exists(__file__), 'found'");
    assert!(error.to_string().contains("AssertionError: found"), "{error}");
    assert_eq!(save("rules/delay.py", "MS = 3"), Value::Null);
    assert_eq!(builds(&server), 2, "{}", server.log());

    let lazy = MAIN.replace("import fractions", "import fractions, wave");
    assert_eq!(save("main.py", &lazy), Value::Null);
    assert_eq!(death().one("emitted")["data"], seen("two", "3/4"));
    assert!(server.log().contains("it imports `wave`"), "{}", server.log());
    assert!(!files.path().join(bardo::Package::BUILT_PATH).exists());
}
