//! Generated guests. One component, made from the contract so that it has every import, plays a
//! tape of raw calls; each seed writes another tape, and so nothing is compiled twice.

use bardo::{Gamemode, Package};
use bardo_tests::guests::{component, contract_in, runtime};
use rand::{RngExt, seq::IndexedRandom};
use rand_pcg::Pcg64Mcg;
use wit_parser::{
    Function, Int, Resolve, SizeAlign, Type, TypeDefKind, WorldItem,
    abi::{AbiVariant, WasmType},
};

const TAPE_AT: usize = 1024;
const HEAP_AT: usize = 1 << 20;
const CALLS: usize = 256;
/// A call is its function's number and then its arguments, 8 bytes each.
const CALL_WORDS: usize = 18;
const RETURN: u64 = 9999;
/// Arguments that the guest replaces with the player and life that it last heard of.
const HEARD_PLAYER: u64 = 0xAAAA_0000_0000_0001;
const HEARD_LIFE: u64 = 0xAAAA_0000_0000_0002;

const MANIFEST: &str = "name = 'puppet'\nlanguage = 'c'\napi = '1.1'\nsubscribes = ['*']";

const TEXTS: [&str; 22] = [
    "gravestone_1",
    "gravestone_2",
    "",
    "a",
    "b",
    "gold",
    "sword",
    "red",
    "k:1",
    "k:",
    "1",
    "null",
    "{}",
    "[1,2",
    "{\"a\":1e999}",
    "{\"wear\":3}",
    "\"\\ud800\"",
    "\u{1b}[2J\0",
    "竜",
    "-0.0",
    "tape",
    "../tape",
];

pub struct Puppets {
    resolve: Resolve,
    sizes: SizeAlign,
    pub imports: Vec<(String, Function)>,
    package: Package,
}

fn wat_types(types: &[WasmType]) -> Vec<&'static str> {
    let name = |ty: &WasmType| match ty {
        WasmType::I64 | WasmType::PointerOrI64 => "i64",
        WasmType::F64 => "f64",
        _ => "i32",
    };
    types.iter().map(name).collect()
}

impl Puppets {
    pub fn new() -> Self {
        let (mut resolve, contract) = (Resolve::new(), contract_in("wit"));
        let package = resolve.push_str("contract.wit", &contract).unwrap();
        let world =
            &resolve.worlds[resolve.select_world(&[package], Some("interpreter-v2")).unwrap()];
        let [imports, exports] = [&world.imports, &world.exports].map(|items| {
            let mut functions = Vec::new();
            for item in items.values() {
                let WorldItem::Interface { id, .. } = item else { continue };
                let named = |function: &Function| (resolve.id_of(*id).unwrap(), function.clone());
                functions.extend(resolve.interfaces[*id].functions.values().map(named));
            }
            functions
        });
        let world = format!("include bardo:gamemode/interpreter-v2@{};", bardo::WIT_VERSION);
        let bytes = component(&[&contract], &world, &module(&resolve, &imports, &exports));
        let package = Package::from_component("puppet", bytes).unwrap();
        let mut sizes = SizeAlign::default();
        sizes.fill(&resolve);
        Self { resolve, sizes, imports, package: package.with_manifest(MANIFEST).unwrap() }
    }

    pub fn generate(&self, rng: &mut Pcg64Mcg) -> Gamemode {
        let mut tape = Tape { resolve: &self.resolve, sizes: &self.sizes, rng, blob: Vec::new() };
        let mut calls = Vec::new();
        for index in 0..CALLS {
            let mut words = Vec::new();
            if index == CALLS - 1 || tape.rng.random_ratio(1, 6) {
                words.extend([RETURN, tape.join_choice()]);
            } else {
                let mut number = tape.rng.random_range(0..self.imports.len());
                if self.imports[number].1.name == "fail" && tape.rng.random_ratio(3, 4) {
                    number = 0;
                }
                words.push(number as u64);
                tape.arguments(&self.imports[number].1, &mut words);
                // Where a result goes, if the function has one.
                words.push(512);
                // Bad pointers, lengths and cases, which no SDK would send.
                if tape.rng.random_ratio(1, 60) {
                    let at = tape.rng.random_range(1..words.len());
                    words[at] = tape.rng.random::<u64>() >> tape.rng.random_range(0..64);
                }
            }
            words.resize(CALL_WORDS, 0);
            calls.extend(words.into_iter().flat_map(u64::to_le_bytes));
        }
        runtime()
            .compile(&self.package.clone().with_script("tape", [calls, tape.blob].concat()))
            .unwrap()
    }
}

fn module(
    resolve: &Resolve,
    imports: &[(String, Function)],
    exports: &[(String, Function)],
) -> String {
    let (mut items, mut dispatch) = (String::new(), String::new());
    for (number, (interface, function)) in imports.iter().enumerate() {
        let (name, signature) =
            (&function.name, resolve.wasm_signature(AbiVariant::GuestImport, function));
        let (params, results) = (wat_types(&signature.params), wat_types(&signature.results));
        let id = format!("${interface}/{name}");
        items += &format!(
            "(import \"{interface}\" \"{name}\" (func {id} (param {}) (result {})))\n",
            params.join(" "),
            results.join(" ")
        );
        dispatch += &format!("(if (i64.eq (local.get $which) (i64.const {number})) (then");
        for (index, ty) in params.iter().enumerate() {
            dispatch += &format!(" (call $word (local.get $at) (i32.const {}))", index + 1);
            dispatch += match *ty {
                "i32" => " i32.wrap_i64",
                "f64" => " f64.reinterpret_i64",
                _ => "",
            };
        }
        dispatch += &format!(" call {id} {}))\n", "drop ".repeat(results.len()));
    }
    let version = bardo::WIT_VERSION;
    for (interface, function) in exports {
        let signature = resolve.wasm_signature(AbiVariant::GuestExport, function);
        let (params, results) = (wat_types(&signature.params), wat_types(&signature.results));
        let first = if function.name == "start" {
            // A fresh instance starts anywhere on the tape, or it would repeat its fault for ever.
            format!(
                "(call $bardo:gamemode/sources@{version}/read (i32.const 16) (i32.const 4) (i32.const 512))
                 (memory.copy (i32.const {TAPE_AT}) (i32.load (i32.const 516)) (i32.load (i32.const 520)))
                 (global.set $heap (i32.const {HEAP_AT}))
                 (global.set $next (i32.trunc_f64_u
                   (f64.mul (call $bardo:gamemode/env@{version}/random) (f64.const {CALLS}))))
                 return"
            )
        } else if params.starts_with(&["i64", "i64"]) {
            "(global.set $player (local.get 0)) (global.set $life (local.get 1))".into()
        } else {
            String::new()
        };
        items += &format!(
            "(func (export \"{interface}#{}\") (param {}) (result {}) {first} call $play {})\n",
            function.name,
            params.join(" "),
            results.join(" "),
            if results.is_empty() { "drop" } else { "" }
        );
    }
    format!(
        r#"(module {items}
        (memory (export "memory") 64)
        (data (i32.const 16) "tape")
        (global $heap (mut i32) (i32.const {HEAP_AT}))
        (global $next (mut i32) (i32.const 0))
        (global $player (mut i64) (i64.const 0))
        (global $life (mut i64) (i64.const 0))
        (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32)
          (global.get $heap)
          (global.set $heap (i32.and (i32.const -8)
            (i32.add (global.get $heap) (i32.add (local.get 3) (i32.const 7))))))
        (func $word (param $at i32) (param $index i32) (result i64) (local $word i64)
          (local.set $word (i64.load (i32.add (local.get $at) (i32.shl (local.get $index) (i32.const 3)))))
          (if (i64.eq (local.get $word) (i64.const {HEARD_PLAYER})) (then (return (global.get $player))))
          (if (i64.eq (local.get $word) (i64.const {HEARD_LIFE})) (then (return (global.get $life))))
          (local.get $word))
        (func $play (result i32) (local $at i32) (local $which i64)
          (loop $calls
            (local.set $at (i32.add (i32.const {TAPE_AT}) (i32.mul (global.get $next) (i32.const {}))))
            (global.set $next (i32.rem_u (i32.add (global.get $next) (i32.const 1)) (i32.const {CALLS})))
            (local.set $which (i64.load (local.get $at)))
            {dispatch}
            (br_if $calls (i64.ne (local.get $which) (i64.const {RETURN}))))
          (global.set $heap (i32.const {HEAP_AT}))
          (i32.load offset=8 (local.get $at))))"#,
        CALL_WORDS * 8
    )
}

/// Arguments as the canonical ABI flattens them, and the memory that they point to.
struct Tape<'a> {
    resolve: &'a Resolve,
    sizes: &'a SizeAlign,
    rng: &'a mut Pcg64Mcg,
    blob: Vec<u8>,
}

impl Tape<'_> {
    fn place(&mut self, bytes: &[u8]) -> u64 {
        self.blob.resize(self.blob.len().next_multiple_of(8), 0);
        let address = TAPE_AT + CALLS * CALL_WORDS * 8 + self.blob.len();
        self.blob.extend(bytes);
        address as u64
    }

    fn integer(&mut self) -> u64 {
        match self.rng.random_range(0..10) {
            0..7 => self.rng.random_range(0..5),
            7 => self.rng.random_range(0..20_000),
            _ => *[3_600_000, 3_600_001, i32::MAX as u64, 1 << 31, u32::MAX.into(), u64::MAX]
                .choose(self.rng)
                .unwrap(),
        }
    }

    fn float(&mut self) -> u64 {
        let odd = [f64::NAN, f64::INFINITY, -0.0, 1e38, -1e-320, 360.0, 10_000.0, -50.0, f64::MIN];
        let usual = f64::from(self.rng.random_range(-3..4));
        if self.rng.random_ratio(1, 10) { *odd.choose(self.rng).unwrap() } else { usual }.to_bits()
    }

    fn text(&mut self) -> [u64; 2] {
        let text = match self.rng.random_range(0..60) {
            0 if self.blob.len() < HEAP_AT / 2 => {
                "7".repeat(*[256, 257, 4097, 65_537].choose(self.rng).unwrap())
            }
            1 => format!("{}{}", "[".repeat(33), "]".repeat(33)),
            2..25 => self.rng.random_range(0..3).to_string(),
            _ => TEXTS.choose(self.rng).unwrap().to_string(),
        };
        [self.place(text.as_bytes()), text.len() as u64]
    }

    fn join_choice(&mut self) -> u64 {
        let case = *[0, 0, 0, 1, 1, 2].choose(self.rng).unwrap();
        let [text, length] = self.text();
        let mut words = vec![case, self.float(), self.float(), self.float(), self.float()];
        words.extend([self.rng.random_range(0..2) << 32, text | length << 32]);
        self.place(&words.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>())
    }

    fn arguments(&mut self, function: &Function, out: &mut Vec<u64>) {
        let types: Vec<_> = function.params.iter().map(|param| param.ty).collect();
        if self.resolve.wasm_signature(AbiVariant::GuestImport, function).indirect_params {
            return out.push(self.in_memory(&types));
        }
        types.iter().for_each(|ty| self.value(ty, out));
    }

    /// The address of these values, laid out one after another.
    fn in_memory(&mut self, types: &[Type]) -> u64 {
        let mut bytes = vec![0; self.sizes.record(types).size.size_wasm32()];
        self.store_fields(types, &mut bytes);
        self.place(&bytes)
    }

    fn store_fields(&mut self, types: &[Type], bytes: &mut [u8]) {
        for (offset, ty) in self.sizes.field_offsets(types) {
            self.store(ty, &mut bytes[offset.size_wasm32()..]);
        }
    }

    fn store(&mut self, ty: &Type, bytes: &mut [u8]) {
        let kind = if let Type::Id(id) = ty { Some(&self.resolve.types[*id].kind) } else { None };
        let cases = match kind {
            Some(TypeDefKind::Type(inner)) => return self.store(inner, bytes),
            Some(TypeDefKind::Record(record)) => {
                let types: Vec<_> = record.fields.iter().map(|field| field.ty).collect();
                return self.store_fields(&types, bytes);
            }
            Some(TypeDefKind::Option(inner)) => vec![None, Some(*inner)],
            Some(TypeDefKind::Variant(variant)) => variant.cases.iter().map(|it| it.ty).collect(),
            // One number, or an address and a length.
            _ => {
                let mut words = Vec::new();
                self.value(ty, &mut words);
                let width = self.sizes.size(ty).size_wasm32() / words.len();
                for (word, place) in words.iter().zip(bytes.chunks_mut(width)) {
                    place.copy_from_slice(&word.to_le_bytes()[..width]);
                }
                return;
            }
        };
        let case = self.rng.random_range(0..cases.len());
        bytes[0] = case as u8;
        let offset = self.sizes.payload_offset(Int::U8, cases.iter().map(Option::as_ref));
        cases[case].iter().for_each(|ty| self.store(ty, &mut bytes[offset.size_wasm32()..]));
    }

    fn value(&mut self, ty: &Type, out: &mut Vec<u64>) {
        let id = match ty {
            Type::Id(id) => *id,
            Type::String => return out.extend(self.text()),
            Type::F64 => return out.push(self.float()),
            Type::Bool => return out.push(self.rng.random_range(0..2)),
            _ => return out.push(self.integer()),
        };
        let definition = &self.resolve.types[id];
        match (&definition.kind, definition.name.as_deref()) {
            (_, Some("life")) if self.rng.random_ratio(2, 3) => {
                out.extend([HEARD_PLAYER, HEARD_LIFE])
            }
            (_, Some("player-id")) if self.rng.random_ratio(1, 3) => out.push(HEARD_PLAYER),
            (TypeDefKind::Type(inner), _) => self.value(inner, out),
            (TypeDefKind::Record(record), _) => {
                record.fields.iter().for_each(|f| self.value(&f.ty, out))
            }
            (TypeDefKind::Enum(cases), _) => self.variant(&vec![None; cases.cases.len()], out),
            (TypeDefKind::Option(inner), _) => self.variant(&[None, Some(*inner)], out),
            (TypeDefKind::Variant(variant), _) => {
                self.variant(&variant.cases.iter().map(|case| case.ty).collect::<Vec<_>>(), out);
            }
            (TypeDefKind::List(item), _) => {
                let length = self.rng.random_range(0..5);
                out.extend([self.in_memory(&vec![*item; length]), length as u64]);
            }
            (other, _) => panic!("teach the tape to pass a {}", other.as_str()),
        }
    }

    fn variant(&mut self, cases: &[Option<Type>], out: &mut Vec<u64>) {
        let payload = |ty: &Option<Type>| {
            let mut words = Vec::new();
            ty.iter().for_each(|ty| self.value(ty, &mut words));
            words
        };
        let payloads: Vec<_> = cases.iter().map(payload).collect();
        let case = self.rng.random_range(0..cases.len());
        let end = out.len() + 1 + payloads.iter().map(Vec::len).max().unwrap();
        out.push(case as u64);
        out.extend(&payloads[case]);
        out.resize(end, 0);
    }
}
