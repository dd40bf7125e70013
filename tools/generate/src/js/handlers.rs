//! The component's exports, which call an author's handlers.

use super::{
    converters::{receive, send},
    flat,
    spelling::wire,
};
use crate::{
    model::{Api, Handler, Ty},
    spec::Side,
    words::{camel, lines, list},
};

/// Puts an argument together from its flat parts, as an author sees it or as the bindings would.
fn gather(name: &str, ty: &Ty, is_for_author: bool) -> String {
    let convert = |value: String| match is_for_author {
        true => receive(&value, ty, "convert."),
        false => value,
    };
    match ty {
        Ty::Option(inner) if flat::is_spread(inner) => {
            let nothing = if is_for_author { "undefined" } else { "null" };
            let value = gather(name, inner, is_for_author);
            format!("{} ? {value} : {nothing}", camel(&flat::presence(name)))
        }
        // Nearly every handler takes one, so it is spared the bindings' object.
        _ if is_for_author && ty.is("life") => {
            format!("wire.lifeOf({})", list(flat::parts(name, ty), |(part, _)| camel(&part)))
        }
        Ty::Named(record) if flat::is_spread(ty) => {
            let is_by_hand = record.is_by_hand(Side::Js);
            let fields = list(record.fields(), |it| {
                let value = gather(&flat::field(name, it), &it.ty, is_for_author && !is_by_hand);
                format!("{}: {value}", camel(&it.name))
            });
            let object = format!("{{ {fields} }}");
            if is_by_hand { convert(object) } else { object }
        }
        _ => convert(camel(name)),
    }
}

pub fn handlers(api: &Api) -> String {
    let entry = |Handler { name, params, answer, .. }: &Handler| {
        let declared = flat::declare(params);
        let passed = list(params, |it| gather(&it.name, &it.ty, true));
        let called = format!("mode.{}?.({passed})", camel(name));
        let body = match answer {
            None => format!("finish({called});"),
            Some(ty) => format!(
                "const answer = answerNow({called}, \"a handler that gives an answer\"); return {};",
                send("answer", ty, "the answer", "convert.")
            ),
        };
        let returns = answer.as_ref().map_or("void".into(), wire);
        format!(
            "{}({declared}): {returns} {{ try {{ {body} }} catch (thrown) {{ fail(thrown); }} }},",
            camel(name)
        )
    };
    let generated = || api.handlers.iter().filter(|it| !it.is_by_hand(Side::Js));
    let entries = lines(generated(), entry);
    let lacks = lines(generated(), |it| {
        format!(
            "if (level >= {} && !({:?} in mode)) host.sdk.lacks({:?});",
            it.level.max(1),
            camel(&it.name),
            it.name
        )
    });
    let convert = match entries.contains("convert.") {
        true => "import * as convert from \"./convert.ts\";\n",
        false => "",
    };
    format!(
        "import {{ answerNow, fail, finish }} from \"../runtime/index.ts\";
        import type {{ Handlers }} from \"../types.ts\";
        import * as wire from \"../wire.ts\";
        {convert}import * as host from \"./host.ts\";

        let mode: Handlers = {{}};

        /** The component's exports, but for `start`. */
        export const dispatch = {{\n{entries}}};

        /**
         * Takes the author's module, and spares the host the raising of handlers that it lacks. Under API
         * 1.0 all are still raised, since a recording counts the calls.
         */
        export function adopt(loaded: Handlers): void {{
            mode = loaded;
            const level = host.sdk.apiLevel();
            {lacks}
        }}"
    )
}
