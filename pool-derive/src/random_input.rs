//! The derives never panic or hang, and always write valid syntax, whatever the attributes hold.

use fastrand::Rng;

use crate::model::Derive;

/// Each `@` takes a random attribute.
const ITEMS: &[&str] = &[
    "@ struct A;",
    "@ struct A(@ u8, @ Vec<Self>);",
    "@ #[repr(packed)] struct r#A<T = u8> { @ r#type: T, @ b: [u8; 2] }",
    "@ struct A<'a, 'b, T: ?Sized, const N: usize> where T: 'a { @ a: &'a T, @ b: &'b T }",
    "@ enum A {}",
    "@ enum A<T> { #[default] B { @ a: T }, @ C(@ u8) }",
    "@ enum A { @ B(@ fn(&u8) -> u8) = 1 }",
    "@ union A { @ a: u8 }",
];

const NAMES: &str = "default value with skip init capacity max_capacity heap_bytes prototype \
                     before_clear clone bound crate name min_idle max_idle keep_if max_live r#skip Self _";

const PIECES: &str = r#"= , , < > :: - + .. | & ! # 'a 0 9 1.5 340282366920938463463374607431768211456
    "" "T:Copy" "a::b" "(" "'" b"x" true x Self::X a::<u8> |x|x (1) () [0;2] {1} m!(,) if match{}"#;

fn pick<'a>(random: &mut Rng, words: &'a str) -> &'a str {
    let words: Vec<_> = words.split_whitespace().collect();
    words[random.usize(..words.len())]
}

fn attribute(random: &mut Rng) -> String {
    let mut words = Vec::new();
    for _ in 0..random.usize(..3) {
        words.push(pick(random, NAMES));
        match random.u8(..4) {
            0 => {}
            1 => words.extend((0..random.usize(..5)).map(|_| pick(random, PIECES))),
            _ => words.extend(["=", pick(random, PIECES)]),
        }
        words.push(",");
    }
    format!("#[pool({})]", words.join(" "))
}

#[test]
fn any_attributes_give_valid_syntax() {
    let (mut accepted, mut rejected) = (0, 0);
    for seed in 0..4000 {
        let mut random = Rng::with_seed(seed);
        let mut source = ITEMS[random.usize(..ITEMS.len())].to_owned();
        while source.contains('@') {
            source = source.replacen('@', &attribute(&mut random), 1);
        }
        let derive = if random.bool() {
            Derive::Clear
        } else {
            Derive::Poolable
        };

        let output = crate::run(derive, source.parse().expect("the pieces are whole tokens"));

        let file: syn::File =
            syn::parse2(output).unwrap_or_else(|error| panic!("{source}: {error}"));
        match file.items.as_slice() {
            [syn::Item::Const(_)] => accepted += 1,
            [_errors @ .., syn::Item::Const(_)] => rejected += 1,
            _ => panic!("{source}: no impls"),
        }
    }
    assert!(
        accepted > 100 && rejected > 100,
        "{accepted} accepted, {rejected} rejected"
    );
}
