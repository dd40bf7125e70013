//! The types that an author sees.

use super::spelling::{declare, docs, import_types, spell, words};
use crate::{
    model::Api,
    spec::Side,
    words::{camel, lines, list, pascal},
};

pub fn types(api: &Api) -> String {
    let named = lines(api.types.iter().filter(|it| !it.is_by_hand(Side::Js)), |named| {
        let (about, name) = (docs(0, &api.say(&named.docs, camel)), pascal(&named.name));
        if named.is_enum() {
            return format!("{about}export type {name} = {};\n", words(named).join(" | "));
        }
        let is_sent = !api.is_received(named);
        let fields = lines(named.fields(), |it| {
            format!(
                "{}{};",
                docs(2, &api.say(&it.docs, camel)),
                declare(it, is_sent, it.may_be_left_out())
            )
        });
        format!("{about}export interface {name} {{\n{fields}}}\n")
    });
    let handlers = lines(&api.handlers, |handler| {
        let params = list(&handler.params, |it| match it.name.as_str() {
            "settings" => "settings: Settings".into(),
            _ => declare(it, false, false),
        });
        let answer = handler.answer.as_ref().map_or("void".into(), |ty| spell(ty, true));
        format!(
            "{}{}?({params}): {answer};",
            docs(2, &api.describe_handler(handler, camel)),
            camel(&handler.name)
        )
    });
    let refusals = lines(&api.refusals, |it| format!("| {:?}", it.name));
    let code = format!(
        "/** Why the host turned a call down. */
        export type Refusal = {refusals} | (string & {{}});

        {named}
        /** The functions that a gamemode's entry file may export. */
        export interface Handlers<Settings = Record<string, unknown>> {{\n{handlers}}}"
    );
    let imports = import_types(api, &code, |named| !named.is_by_hand(Side::Js));
    format!("{imports}import type {{ Life }} from \"./api.ts\";\n\n{code}")
}
