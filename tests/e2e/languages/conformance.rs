//! One gamemode that uses every import and export, in each language, on the same scenarios.

use serde_json::{Value, json};

use super::{LANGUAGES, read, run};

/// Each with the mods that run beside the gamemode.
const SCENARIOS: [(&str, &[&str]); 3] =
    [("scenario", &[]), ("dealings", &["tests/conformance/neighbour.lua"]), ("orders", &[])];

/// JSON has one kind of number, which some languages write as `2` and others as `2.0`.
fn with_float_numbers(value: &mut Value) {
    match value {
        Value::Number(number) => *value = json!(number.as_f64()),
        Value::Array(items) => items.iter_mut().for_each(with_float_numbers),
        Value::Object(fields) => fields.values_mut().for_each(with_float_numbers),
        _ => {}
    }
}

/// Every event and reply. The words of a fault are the language's own, so they are checked apart.
fn output_of(language: &str, file: &str) -> Vec<Value> {
    let (folder, mut lines) = (format!("tests/conformance/{language}"), Vec::new());
    for (scenario, others) in SCENARIOS {
        let scenario = format!("tests/conformance/{scenario}.jsonl");
        let args = [&["run", &folder], others, &["--json", "--scenario", &scenario]].concat();
        lines.extend(run(&args).expect(0, &[]).json_lines());
    }
    lines.retain(|line| line.get("summary").is_none());

    let source = read(format!("{folder}/{file}"));
    let line_number = source.lines().position(|line| line.contains("on purpose")).unwrap() + 1;
    let place = format!("{file}:{line_number}:");
    let fault = lines.iter_mut().find(|line| line["event"] == "mod-fault").unwrap();
    let (message, backtrace) = (fault["message"].take(), fault["backtrace"].take());
    let message = message.as_str().unwrap();
    assert!(message.contains(&place) && message.contains("on purpose"), "{language}: {message}");
    assert!(backtrace.as_str().unwrap().contains(&place), "{language}: {backtrace}");

    lines.iter_mut().for_each(with_float_numbers);
    lines
}

#[test]
fn every_language_gives_identical_events() {
    let outputs = LANGUAGES.map(|(language, file)| (language, output_of(language, file)));
    let (_, lua) = &outputs[0];
    for (language, output) in &outputs[1..] {
        for (expected, line) in lua.iter().zip(output) {
            assert_eq!(line, expected, "{language} (left) differs from Lua (right)");
        }
        assert_eq!(output.len(), lua.len(), "{language}");
    }
}

#[test]
fn the_gamemode_names_every_function_of_the_contract() {
    let source = read("tests/conformance/lua/main.lua");
    let mut resolve = wit_parser::Resolve::default();
    resolve.push_dir(bardo_tests::repo("wit")).unwrap();
    // The SDKs call these themselves.
    let is_public =
        |it: &&wit_parser::Interface| !matches!(it.name.as_deref(), Some("sdk" | "sources"));
    let interfaces = resolve.interfaces.iter().map(|(_, it)| it).filter(is_public);
    for function in interfaces.flat_map(|it| it.functions.keys()).filter(|name| *name != "fail") {
        assert!(source.contains(&format!("{}(", function.replace('-', "_"))), "{function}");
    }
}
