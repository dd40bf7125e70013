//! Numbers in Lua's JSON: exact, and about as cheap as integers.

use bardo_tests::guests::lua;
use serde_json::{Value, json};

use super::{game, raise};

#[test]
fn a_decimal_costs_at_most_three_integers_either_way() {
    let script = "local list
      function game_event(name, _, data) if name == 'read' then list = data else bardo.json.encode(list) end end";
    let costs = |number: Value| {
        let mut game = game(lua("m", script));
        let read = raise(&mut game, "read", json!(vec![number; 1000])).1;
        (read, raise(&mut game, "write", Value::Null).1)
    };
    let integer = costs(json!(7));
    for decimal in [100.13, 1.0 / 3.0, 1.7e308, f64::MAX, -f64::MIN_POSITIVE, 5e-324, 1e23] {
        let cost = costs(json!(decimal));
        assert!(
            cost.0 <= 3 * integer.0 && cost.1 <= 3 * integer.1,
            "{decimal:e}: {cost:?}, {integer:?}"
        );
    }
}

/// Seeded bits: of any float, of a power of two and its neighbours, and of the very smallest.
fn floats() -> impl Iterator<Item = f64> {
    let random = (1..12_000u64).map(|n| n.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23));
    let edges = (1..2047u64).flat_map(|exponent| (exponent << 52) - 1..=(exponent << 52) + 1);
    let bits = random.chain(edges).chain((0..52).map(|shift| 3 << shift));
    bits.map(f64::from_bits).filter(|float| float.is_finite())
}

#[test]
fn every_float_is_read_exactly_and_written_in_the_fewest_digits() {
    let script = r#"function game_event(_, _, numerals)
      for index, numeral in ipairs(numerals) do
        local value = bardo.json.decode(numeral)
        numerals[index] = string.unpack("i8", string.pack("d", value)) .. " " .. bardo.json.encode(value)
      end
      bardo.emit("results", numerals) end"#;
    let halfway = [
        "9007199254740993.0",
        "9007199254740995.0",
        "9007199254740993.00000000000000000000001",
        "1.00000000000000011102230246251565404236316680908203125",
        "2.4703282292062327e-324",
        "2.4703282292062328e-324",
        "0.000000000000000000000000000000123456789012345678901234567890",
        "18446744073709551615",
        "-9223372036854775809",
        "1E-99999999999999999999",
        "0e999",
    ];
    let shortest = floats().map(|float| format!("{float:e}"));
    let long = floats().step_by(5).map(|float| format!("{float:.24e}"));
    let numerals: Vec<_> = shortest.chain(long).chain(halfway.map(String::from)).collect();
    let digits = |text: &str| {
        text.split('e').next().unwrap().replace(['-', '.'], "").trim_matches('0').len()
    };
    let mut game = game(lua("m", script));
    for numerals in numerals.chunks(300) {
        let output = raise(&mut game, "numerals", json!(numerals)).0;
        let results = output.one("emitted")["data"].as_array().unwrap();
        assert_eq!(results.len(), numerals.len());
        for (numeral, result) in numerals.iter().zip(results) {
            let float: f64 = numeral.parse().unwrap();
            let (bits, text) = result.as_str().unwrap().split_once(' ').unwrap();
            assert_eq!(bits.parse(), Ok(float.to_bits() as i64), "{numeral}");
            assert_eq!(serde_json::from_str::<f64>(text).unwrap(), float, "{numeral}");
            // A whole number is written out in full.
            let is_shortest = digits(text) == digits(&format!("{float:e}"));
            assert!(is_shortest || text == format!("{float:.0}"), "{numeral} as {text}");
        }
    }
}

#[test]
fn numbers_keep_their_kind_and_their_usual_spelling() {
    let script = r#"function game_event()
      local kinds = bardo.json.decode("[1, 1.0, 1e2, -0, 9223372036854775807, -9223372036854775808, 9223372036854775808]")
      for index, value in ipairs(kinds) do kinds[index] = math.type(value):sub(1, 1) end
      print(table.concat(kinds), bardo.json.decode("1e999"))
      print(bardo.json.encode{ 0.5, -100.13, 0.00012, 0.00001, 2.0, 1e20, 1.5e300, 2 ^ 56, 123456789.125, 100000000 })
    end"#;
    let spelled =
        "[0.5,-100.13,0.00012,1e-05,2,1e+20,1.5e+300,72057594037927936,123456789.125,100000000]";
    assert_eq!(
        raise(&mut game(lua("m", script)), "e", Value::Null).0.log(),
        ["iffiiif\tinf", spelled]
    );
}
