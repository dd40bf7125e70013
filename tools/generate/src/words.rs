//! Names and sentences, in each language's manner.

use heck::{ToLowerCamelCase, ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};

use crate::model::{Api, Call, Handler};

const WIDTH: usize = 100;

pub fn snake(name: &str) -> String {
    name.to_snake_case()
}

pub fn camel(name: &str) -> String {
    name.to_lower_camel_case()
}

pub fn pascal(name: &str) -> String {
    name.to_upper_camel_case()
}

pub fn shout(name: &str) -> String {
    name.to_shouty_snake_case()
}

/// A type as an error names it: `a new pile`.
pub fn a(name: &str) -> String {
    let article = if name.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" };
    format!("{article} {}", name.replace('-', " "))
}

pub fn list<T>(items: impl IntoIterator<Item = T>, each: impl FnMut(T) -> String) -> String {
    items.into_iter().map(each).collect::<Vec<_>>().join(", ")
}

/// Each piece on lines of its own.
pub fn lines<T>(items: impl IntoIterator<Item = T>, each: impl FnMut(T) -> String) -> String {
    items.into_iter().map(each).filter(|it| !it.is_empty()).map(|it| it + "\n").collect()
}

/// The text as lines that begin with `start`, and fit when indented this far.
pub fn wrap(start: &str, indent: usize, text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut().filter(|line| indent + line.len() + 1 + word.len() <= WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("{start}{word}")),
        }
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

impl Api {
    /// WIT's docs, with the functions that they name spelled as a language does.
    pub fn say(&self, docs: &str, case: fn(&str) -> String) -> String {
        let is_function = |word: &str| {
            self.calls.iter().any(|call| call.name == word)
                || self.handlers.iter().any(|handler| handler.name == word)
        };
        let parts = docs.split('`').map(|it| if is_function(it) { case(it) } else { it.into() });
        parts.collect::<Vec<_>>().join("`")
    }

    pub fn describe_call(&self, call: &Call, case: fn(&str) -> String) -> String {
        let needs = call.spec.permission.iter().map(|name| format!(" Needs `{name}`."));
        self.say(&call.docs, case) + &needs.collect::<String>() + &since(call.level)
    }

    pub fn describe_handler(&self, handler: &Handler, case: fn(&str) -> String) -> String {
        self.say(&handler.docs, case) + &since(handler.level)
    }
}

fn since(level: u64) -> String {
    if level == 0 { String::new() } else { format!(" Since API 1.{level}.") }
}
