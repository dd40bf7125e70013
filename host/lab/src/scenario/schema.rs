//! The JSON Schema of a scenario's line.

use bardo::schema::{Document, reference, tag};
use serde_json::{Value, json};

use super::{
    Expectations, Scenario, SetupLine,
    parse::{FORMAT, RepeatLine, RestartLine},
};

impl Scenario {
    /// The schema of one line, without its comment.
    pub fn schema() -> Value {
        let mut document = Document::of_input();
        let config = document.config();
        let (mut setup, config) =
            (document.describe::<SetupLine>(), document.define("Config", config));
        setup["properties"]["format"]["const"] = FORMAT.into();
        let about = setup["properties"]["config"]["description"].take();
        setup["properties"]["config"] =
            json!({ "description": about, "anyOf": [config, { "type": "null" }] });
        let own = [
            ("setup", "SetupLine", setup),
            ("restart", "RestartLine", document.describe::<RestartLine>()),
            ("repeat", "RepeatLine", document.describe::<RepeatLine>()),
        ];
        let mut names = document.commands();
        for (op, name, mut line) in own {
            tag(&mut line, "op", op);
            document.define(name, line);
            names.push(name.into());
        }
        let expectations = document.describe::<Expectations>();
        for name in names.iter().filter(|name| *name != "RepeatLine") {
            for (key, field) in expectations["properties"].as_object().into_iter().flatten() {
                document.definition(name)["properties"][key] = field.clone();
            }
        }
        let mut lines: Vec<_> = names.iter().map(|name| reference(name)).collect();
        lines.push(document.define("RefusedLine", refused_line()));
        let about = "One line of a scenario: a command, and what it should bring about.";
        document.finish("Scenario", json!({ "description": about, "anyOf": lines }))
    }
}

fn refused_line() -> Value {
    let with = |field: &str, value: Value| json!({ "type": "object", "required": [field], "properties": { field: value } });
    let refusals =
        [with("error", json!({ "type": "string" })), with("ok", json!({ "const": false }))];
    let mut line = with("expect", json!({ "anyOf": refusals }));
    line["description"] = "A line that expects to be refused may be anything.".into();
    line
}
