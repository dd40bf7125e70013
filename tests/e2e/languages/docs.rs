//! The code in the authors' pages is code that runs.

use super::{LANGUAGES, Project, read};

const GUIDE: &str = "docs/writing-a-gamemode.md";
const MANIFEST: &str = "name = 'example'\nlanguage = 'lua'\napi = '1.1'
permissions = ['item-loss', 'give-items', 'take-items', 'move-items', 'kill', 'eliminate']";

/// A page's fenced blocks, as their language and text.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = read(page);
    let fenced = text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap());
    fenced.map(|(language, code)| (language.to_owned(), code.to_owned())).collect()
}

/// `authoring` builds and tests the templates, so the guide's copies need only be equal to them.
#[test]
fn the_guide_shows_the_templates() {
    let project = Project::new("first", "lua");
    let templates = LANGUAGES.map(|(language, file)| {
        (language, read(format!("host/author/embedded/templates/{language}/{file}")))
    });
    let common = [("toml", "gamemode.toml"), ("jsonl", "tests/respawn.jsonl")];
    let common = common.map(|(language, file)| (language, read(project.dir.join(file))));
    let mut shown = blocks(GUIDE);
    shown.retain(|(language, _)| !["sh", "text"].contains(&language.as_str()));
    for (language, code) in templates.into_iter().chain(common) {
        let at = shown.iter().position(|block| block.0 == language && block.1 == code);
        shown.remove(at.unwrap_or_else(|| panic!("{GUIDE} differs from the {language} template")));
    }
    assert_eq!(shown, [], "no test runs these blocks");
}

/// On these pages each Lua block is a whole gamemode, and the block after it is its scenario.
#[test]
fn the_examples_pass_their_scenarios() {
    for page in ["docs/api.md", "docs/coming-from.md", "docs/vocabulary.md", "docs/sandbox.md"] {
        let mut blocks = blocks(page);
        blocks.retain(|(language, _)| language != "json");
        assert!(!blocks.is_empty() && blocks.len().is_multiple_of(2), "{page}");
        for pair in blocks.chunks(2) {
            assert_eq!([&pair[0].0, &pair[1].0], ["lua", "jsonl"], "{page}");
            let project = Project::new("example", "lua");
            project.write("main.lua", &pair[0].1);
            project.write("tests/respawn.jsonl", &pair[1].1);
            project.write("gamemode.toml", MANIFEST);
            project.run("test", &[]).expect(0, &["1 passed"]);
        }
    }
}

#[test]
fn the_rules_pass_their_scenarios_with_no_mod() {
    for page in ["docs/rules.md", "docs/items-and-storage.md", "docs/protocol.md"] {
        let scenario = tempfile::NamedTempFile::with_suffix(".jsonl").unwrap();
        let (_, lines) = blocks(page).into_iter().find(|block| block.0 == "jsonl").unwrap();
        std::fs::write(&scenario, lines).unwrap();
        let path = scenario.path().to_str().unwrap();
        bardo_tests::run(&["run", "--scenario", path]).expect(0, &["The ledger balances"]);
    }
}

#[test]
fn bots_play_under_the_config_that_its_page_shows() {
    let samples = bardo_tests::repo("sample-gamemodes");
    let text = blocks("docs/config.md")[0].1.replace("sample-gamemodes", samples.to_str().unwrap());
    let config = tempfile::NamedTempFile::with_suffix(".toml").unwrap();
    std::fs::write(&config, text).unwrap();
    let run = bardo_tests::run(&["run", "--quiet", "--config", config.path().to_str().unwrap()]);
    run.expect(0, &["The ledger balances", "of 5,000,000"]);
}

/// The crate's first example runs as a doc test.
#[test]
fn the_embedding_page_shows_the_example_of_the_crate() {
    let in_the_crate = read("host/bardo/src/lib.rs").replace("//! ", "").replace("//!", "");
    assert!(in_the_crate.contains(&blocks("docs/embedding.md")[0].1));
}

#[test]
fn the_reference_names_every_function_of_the_lua_sdk() {
    let (reference, sdk) = (read("docs/api.md"), read("guest-sdk/lua/bardo.lua"));
    for line in sdk.lines().filter_map(|line| line.strip_prefix("function ")) {
        let name = line.trim_start_matches("Life:").trim_start_matches("bardo.");
        let call = name.split_inclusive('(').next().unwrap();
        assert!(reference.contains(call), "docs/api.md does not name {call})");
    }
}
