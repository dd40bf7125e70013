//! The tables of docs/api.md, which writes the API as Lua does.

use anyhow::{Result, ensure};

use crate::{
    lua_stubs::path,
    model::{Api, Call},
    output::Output,
    words::{lines, list, snake},
};

pub fn write(api: &Api, output: &mut Output) -> Result<()> {
    let mut shown = Vec::new();
    output.parts("docs/api.md", |part| {
        Ok(match part {
            "handlers" => handlers(api),
            "refusals" => refusals(api),
            interfaces => {
                let interfaces: Vec<_> = interfaces.split(' ').map(str::to_owned).collect();
                shown.extend(interfaces.clone());
                let of = |name| api.public_calls().filter(move |call| call.interface == name);
                let rows = lines(
                    interfaces
                        .into_iter()
                        .flat_map(|name: String| of(name.clone()).collect::<Vec<_>>()),
                    |call| row(api, call),
                );
                format!(
                    "| Call | Gives or does | Permission | Refusals |\n|---|---|---|---|\n{rows}"
                )
            }
        })
    })?;
    for call in api.public_calls() {
        ensure!(
            shown.contains(&call.interface),
            "name `{}` above a table in docs/api.md",
            call.interface
        );
    }
    Ok(())
}

fn since(level: u64) -> String {
    if level == 0 { String::new() } else { format!(" (1.{level})") }
}

fn row(api: &Api, call: &Call) -> String {
    let names = list(call.arguments(), |it| snake(&it.name));
    let names = if call.spec.named { format!("{{ {names} }}") } else { names };
    let also = call.spec.also.iter().map(|name| format!(", `life:{}()`", snake(name)));
    format!(
        "| `{}({names})`{}{} | {} | {} | {} |",
        path(call),
        also.collect::<String>(),
        since(call.level),
        api.say(&call.docs, snake),
        list(&call.spec.permission, |name| format!("`{name}`")),
        list(&call.spec.refusals, |name| format!("`{name}`"))
    )
}

fn handlers(api: &Api) -> String {
    let rows = lines(&api.handlers, |handler| {
        let (name, params) = (snake(&handler.name), list(&handler.params, |it| snake(&it.name)));
        format!(
            "| `{name}({params})`{} | {} |",
            since(handler.level),
            api.say(&handler.docs, snake)
        )
    });
    format!("| Handler | When it runs |\n|---|---|\n{rows}")
}

fn refusals(api: &Api) -> String {
    let rows = lines(&api.refusals, |it| format!("| `{}` | {} |", it.name, it.docs));
    format!("| Refusal | Meaning |\n|---|---|\n{rows}")
}
