//! The Go SDK's calls and handlers.

use crate::{
    go_values::{Codecs, Core, Layout, Value, title},
    model::{Api, Call, Field, Handler, Ty},
    spec::Side,
    words::{camel, lines, list, wrap},
};

/// Past this many numbers, the canonical ABI passes arguments in memory.
const MOST_FLAT: usize = 16;
const KEYWORDS: &str = "break case chan const continue default defer else fallthrough for func go goto if \
    import interface map package range return select struct switch type var";
/// What the generated bodies name, which an argument must not hide.
const OWN_NAMES: &str =
    "answer err flat handlers in life math ok out packed place slot string time";

pub struct Functions<'a> {
    api: &'a Api,
    pub codecs: Codecs,
    /// The module's imports and exports.
    pub wasm: String,
    /// What stands for the imports in a native build.
    pub stubs: String,
}

impl Core {
    fn spell(self) -> &'static str {
        match self {
            Self::I32 => "uint32",
            Self::I64 => "uint64",
            Self::F64 => "float64",
        }
    }

    fn out_of(self, slot: &str) -> String {
        match self {
            Self::I32 => format!("uint32({slot})"),
            Self::I64 => slot.into(),
            Self::F64 => format!("math.Float64frombits({slot})"),
        }
    }

    fn bits_of(self, number: &str) -> String {
        match self {
            Self::I32 => format!("uint64({number})"),
            Self::I64 => number.into(),
            Self::F64 => format!("math.Float64bits({number})"),
        }
    }
}

fn local(field: &Field) -> String {
    let name = camel(Value::of_field(field).name(&field.name));
    let is_taken = KEYWORDS.split(' ').chain(OWN_NAMES.split(' ')).any(|word| word == name);
    if is_taken { name + "_" } else { name }
}

fn layout_of(params: &[Field]) -> Layout {
    Layout::record(params.iter().map(|param| Value::of_field(param).layout()))
}

fn core_params(cores: &[Core]) -> String {
    list(cores.iter().enumerate(), |(at, core)| format!("a{at} {}", core.spell()))
}

/// A call takes any value for JSON, and encodes it.
fn takes_any(param: &Field) -> bool {
    Value::of_field(param).spell() == "JSON"
}

impl<'a> Functions<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self { api, codecs: Codecs::default(), wasm: String::new(), stubs: String::new() }
    }

    pub fn calls(&mut self) -> String {
        let api = self.api;
        let modules = lines(api.modules(), |(module, about)| {
            let (name, about) = (title(module), wrap("// ", 0, &api.say(about, title)));
            format!(
                "{about}var {name} {name}Calls\n\n// {name}Calls is the type of [{name}].\ntype {name}Calls struct{{}}\n"
            )
        });
        // Only an interpreter has sources.
        modules
            + &lines(api.calls.iter().filter(|call| call.interface != "sources"), |call| {
                self.call(call)
            })
    }

    fn call(&mut self, call: &Call) -> String {
        let answer = call.answer.as_ref().map(|ty| Value::of(&call.name, ty));
        let name = title(answer.as_ref().map_or(&call.name, |answer| answer.name(&call.name)));
        let mut about = wrap("// ", 0, &self.api.describe_call(call, title));
        let (head, params) = if call.spec.internal || call.is_by_hand(Side::Go) {
            about.clear();
            (camel(&call.flat_name()), &call.params[..])
        } else if call.spec.method {
            (format!("(life Life) {name}"), call.arguments())
        } else if call.module.is_empty() {
            (name.clone(), &call.params[..])
        } else {
            (format!("({}Calls) {name}", title(&call.module)), &call.params[..])
        };
        let declared = |params: &[Field]| {
            list(params, |it| {
                format!(
                    "{} {}",
                    local(it),
                    if takes_any(it) { "any".into() } else { Value::of_field(it).spell() }
                )
            })
        };
        let own = call
            .params
            .first()
            .map(|first| if matches!(first.ty, Ty::PlayerId) { "life.Player" } else { "life" });
        let passed = params
            .iter()
            .map(|it| if takes_any(it) { format!("Encode({})", local(it)) } else { local(it) });
        let receiver = own.filter(|_| params.len() < call.params.len()).map(String::from);
        let (results, body) =
            self.crossing(call, answer.as_ref(), receiver.into_iter().chain(passed));
        let mut text =
            format!("{about}func {head}({}) {results} {{\n{body}\n}}\n", declared(params));
        if let (Some(also), Some(own)) = (&call.spec.also, own) {
            let rest = &call.params[1..];
            let function = if call.module.is_empty() {
                name
            } else {
                format!("{}.{name}", title(&call.module))
            };
            text += &format!(
                "\n{about}func (life Life) {}({}) {results} {{\n{}{function}({own}, {})\n}}\n",
                title(also),
                declared(rest),
                if results.is_empty() { "" } else { "return " },
                list(rest, local)
            );
        }
        text
    }

    /// A call's results and body. Its import is declared too.
    fn crossing(
        &mut self,
        call: &Call,
        answer: Option<&Value>,
        passed: impl Iterator<Item = String>,
    ) -> (String, String) {
        let layout = layout_of(&call.params);
        let (mut cores, mut arguments, setup) = match layout.flat.len() {
            0 => (Vec::new(), Vec::new(), String::new()),
            slots @ ..=MOST_FLAT => {
                let each = layout
                    .flat
                    .iter()
                    .enumerate()
                    .map(|(at, core)| core.out_of(&format!("flat[{at}]")));
                (layout.flat.clone(), each.collect(), format!("in, flat := newFlat({slots})\n"))
            }
            _ => (
                vec![Core::I32],
                vec!["packed".into()],
                format!("in, packed := newPacked({})\n", layout.size),
            ),
        };
        let writes = lines(call.params.iter().zip(passed), |(param, value)| {
            format!("in.{}({value})", self.codecs.put(&Value::of_field(param)))
        });

        let mut returned = Layout::record(answer.map(Value::layout));
        if call.is_refusable {
            returned = Layout::variant([returned, Layout::variant([Layout::list()])]);
        }
        let import = format!("import{}{}", title(&call.interface), title(&call.name));
        if returned.flat.len() > 1 {
            cores.push(Core::I32);
            arguments.push("place".into());
        }
        let called = format!("{import}({})", arguments.join(", "));
        let (core_result, called) = match returned.flat[..] {
            [] => ("", called),
            [core] => (
                core.spell(),
                format!("out, slot := newFlat(1)\nslot[0] = {}", core.bits_of(&called)),
            ),
            _ => ("", format!("out, place := newPacked({})\n{called}", returned.size)),
        };
        let signature = format!("func {import}({}) {core_result}", core_params(&cores));
        self.wasm += &format!(
            "//go:wasmimport {} {}\n{signature}\n\n",
            self.interface(&call.interface),
            call.name
        );
        self.stubs += &format!("{signature} {{\npanic(noHost)\n}}\n\n");

        let (results, ending) = self.ending(call, answer, &returned);
        (results, format!("beginCrossing()\ndefer endCrossing()\n{setup}{writes}{called}{ending}"))
    }

    /// A call's results, and the code that reads them. An optional answer comes with an `ok`.
    fn ending(
        &mut self,
        call: &Call,
        answer: Option<&Value>,
        returned: &Layout,
    ) -> (String, String) {
        let (mut declared, mut names, mut read) = (String::new(), "", String::new());
        if let Some(value) = answer {
            let got = format!("out.{}()", self.codecs.get(value));
            (declared, names, read) = match value {
                Value::Option(inner) if !inner.is_text() => (
                    format!("answer {}, ok bool", inner.spell()),
                    "answer, ok",
                    format!("unwrap({got})"),
                ),
                _ => (format!("answer {}", value.spell()), "answer", got),
            };
        }
        let refusal = format!("out.getRefusal({}Refusals)", camel(&call.interface));
        let check = format!("\nif isRefused, _ := out.variant({returned}); *isRefused == 1");
        match (answer, call.is_refusable) {
            (None, false) => Default::default(),
            (None, true) => {
                ("error".into(), format!("{check} {{\nreturn {refusal}\n}}\nreturn nil"))
            }
            (Some(_), false) => (format!("({declared})"), format!("\nreturn {read}")),
            (Some(_), true) => (
                format!("({declared}, err error)"),
                format!(
                    "{check} {{\nreturn {names}, {refusal}\n}}\n{names} = {read}\nreturn {names}, nil"
                ),
            ),
        }
    }

    fn interface(&self, name: &str) -> String {
        format!("bardo:gamemode/{name}@{}", self.api.version)
    }

    pub fn handlers(&mut self) -> String {
        let api = self.api;
        let fields = lines(&api.handlers, |handler| {
            self.export(handler);
            format!(
                "{}{} func({}) {}",
                wrap("// ", 4, &api.describe_handler(handler, title)),
                title(&handler.name),
                list(&handler.params, |it| format!(
                    "{} {}",
                    local(it),
                    Value::of_field(it).spell()
                )),
                handler.answer.as_ref().map(|ty| Value::of("", ty).spell()).unwrap_or_default()
            )
        });
        let table = lines(&api.handlers, |Handler { name, level, .. }| {
            format!("{{{name:?}, {0:?}, {level}, h.{0} != nil}},", title(name))
        });
        format!(
            "// Handlers are what Bardo calls. Set those that you need, and pass them to [Handle].
            type Handlers struct {{\n{fields}}}

            func (h Handlers) all() []handlerInfo {{\nreturn []handlerInfo{{\n{table}}}\n}}\n"
        )
    }

    fn export(&mut self, Handler { name, interface, params, answer, .. }: &Handler) {
        let flat = layout_of(params).flat;
        let (cores, setup) = match flat.len() {
            0 => (flat, String::new()),
            slots @ ..=MOST_FLAT => {
                let each = lines(flat.iter().enumerate(), |(at, core)| {
                    format!("flat[{at}] = {}", core.bits_of(&format!("a{at}")))
                });
                (flat, format!("in, flat := newFlat({slots})\n{each}"))
            }
            _ => (vec![Core::I32], "in := cursor{at: a0}\n".into()),
        };
        let reads = lines(params, |it| {
            format!("{} := in.{}()", local(it), self.codecs.get(&Value::of_field(it)))
        });
        let (mut core_result, mut before, mut assign, mut after) =
            ("", String::new(), "", String::new());
        if let Some(value) = answer.as_ref().map(|ty| Value::of("", ty)) {
            let (layout, put) = (value.layout(), self.codecs.put(&value));
            (before, assign) = (format!("var answer {}\n", value.spell()), "answer = ");
            (core_result, after) = match layout.flat[..] {
                [core] => (
                    core.spell(),
                    format!(
                        "out, slot := newFlat(1)\nout.{put}(answer)\nreturn {}\n",
                        core.out_of("slot[0]")
                    ),
                ),
                _ => (
                    "uint32",
                    format!(
                        "out, place := newPacked({})\nout.{put}(answer)\nreturn place\n",
                        layout.size
                    ),
                ),
            };
        }
        let (path, field) = (self.interface(interface), title(name));
        self.wasm += &format!(
            "//go:wasmexport {path}#{name}\nfunc export{field}({}) {core_result} {{
            defer reportPanic()
            beginCrossing()\n{setup}{reads}endCrossing()
            beginHandler()
            {before}if handlers.{field} != nil {{\n{assign}handlers.{field}({})\n}}
            endHandler()\n{after}}}\n\n",
            core_params(&cores),
            list(params, local)
        );
    }
}
