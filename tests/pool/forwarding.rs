//! Guards format, compare, hash and convert as their objects do.

use std::any::Any;
use std::borrow::{Borrow, BorrowMut};
use std::collections::HashSet;
use std::fmt::{Debug, Display};
use std::hash::{BuildHasher, Hash, RandomState};

use pool_core::{AnyPooled, Pool, PoolBuilder, Pooled};

fn text(value: &str) -> Pooled<String> {
    Pool::new().attach(value.to_owned())
}

fn reads_like_a_string<G>(wrap: fn(Pooled<String>) -> G)
where
    G: Debug + Display + Ord + Hash + Borrow<String> + AsRef<str> + AsRef<[u8]>,
{
    let [a, same, b] = ["a", "a", "b"].map(text).map(wrap);
    assert_eq!(format!("{a:?} {a:->3}"), "\"a\" --a");
    assert!(a == same && a != b && a < b && b.cmp(&a).is_gt());
    let hasher = RandomState::new();
    assert_eq!(hasher.hash_one(&a), hasher.hash_one("a"));
    assert_eq!(
        (AsRef::<str>::as_ref(&b), AsRef::<[u8]>::as_ref(&b)),
        ("b", &b"b"[..])
    );
    assert!(HashSet::from([a, b]).contains::<String>(&text("b")));
}

fn writes_like_a_string(mut guard: impl BorrowMut<String> + AsMut<str>) {
    guard.borrow_mut().push('b');
    guard.as_mut().make_ascii_uppercase();
    assert_eq!(guard.borrow(), "AB");
}

#[test]
fn every_guard_forwards_the_reading_traits() {
    reads_like_a_string(|guard| guard);
    reads_like_a_string(Pooled::share);
    reads_like_a_string(|guard| Pooled::map(guard, |text| text));
}

#[test]
fn exclusive_guards_forward_the_writing_traits() {
    writes_like_a_string(text("a"));
    writes_like_a_string(Pooled::map(text("a"), |text| text));
}

#[test]
fn a_partial_order_stays_partial() {
    let nan = PoolBuilder::with_reset(|| f64::NAN, |_| ())
        .build()
        .acquire();
    assert_eq!((nan.partial_cmp(&nan), nan.eq(&nan)), (None, false));
}

#[test]
fn pooled_keys_are_found_by_str_and_by_slice() {
    assert!(HashSet::from([text("key")]).contains("key"));
    assert!(HashSet::from([Pooled::share(text("key"))]).contains("key"));
    let bytes = || Pool::new().attach(vec![1_u8]);
    assert!(HashSet::from([bytes()]).contains(&[1_u8][..]));
    assert!(HashSet::from([Pooled::share(bytes())]).contains(&[1_u8][..]));
}

#[test]
fn an_erased_guard_lends_its_object_and_not_itself() {
    let mut guard = AnyPooled::from(text("a"));
    assert!(Borrow::<dyn Any + Send>::borrow(&guard).is::<String>());
    assert!(BorrowMut::<dyn Any + Send>::borrow_mut(&mut guard).is::<String>());
}

#[test]
fn a_guard_hides_no_method_of_its_object() {
    struct Namesake;

    impl Namesake {
        fn detach(&self) -> u8 {
            1
        }
        fn discard(&self) -> u8 {
            2
        }
        fn share(&self) -> u8 {
            3
        }
        fn map(&self) -> u8 {
            4
        }
    }

    let guard = PoolBuilder::with_reset(|| Namesake, |_| ())
        .build()
        .acquire();
    assert_eq!(
        [guard.detach(), guard.discard(), guard.share(), guard.map()],
        [1, 2, 3, 4]
    );
}

#[test]
fn a_guard_of_a_collection_iterates_and_extends() {
    let (mut numbers, mut squares): (Pooled<Vec<u8>>, Pooled<std::collections::HashMap<u8, u8>>) =
        (1..4).map(|n| (n, (n, n * n))).unzip();
    for number in &mut numbers {
        *number += 1;
    }
    for (_, square) in &mut squares {
        *square += 1;
    }
    let (mut seen, shared) = (
        Vec::<u8>::new(),
        Pooled::share(Pool::new().attach(vec![9_u8])),
    );
    seen.extend(&numbers);
    seen.extend(&shared);
    seen.extend(&Pooled::map(numbers, |all| &mut all[2..]));
    assert_eq!((seen, squares[&3]), (vec![2, 3, 4, 9, 4], 10));
}

#[test]
fn a_pooled_string_is_made_from_written_to_and_compared_with_text() {
    fn greet(mut sink: impl std::fmt::Write) {
        sink.write_str(", ").and(sink.write_char('w')).unwrap();
    }
    let mut line = Pooled::from("hello");
    greet(&mut line);
    assert!(line == "hello, w" && "hello" != line && *"hello, w" == line);
    assert_eq!(Pooled::share(line), "hello, w");
}

#[test]
fn a_guard_has_the_collection_traits_of_any_type() {
    #[derive(Default)]
    struct Log(Vec<u8>);

    impl Extend<u8> for Log {
        fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
            self.0.extend(bytes);
        }
    }

    impl std::fmt::Write for Log {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            self.extend(text.bytes());
            Ok(())
        }
    }

    impl<'a> IntoIterator for &'a Log {
        type Item = &'a u8;
        type IntoIter = std::slice::Iter<'a, u8>;

        fn into_iter(self) -> Self::IntoIter {
            self.0.iter()
        }
    }

    let mut log = PoolBuilder::with_reset(Log::default, |_| ())
        .build()
        .acquire();
    Extend::extend(&mut log, *b"a");
    std::fmt::write(&mut log, format_args!("b")).unwrap();
    assert!(Iterator::eq((&log).into_iter(), b"ab"));
}

/// With a plain blanket impl on `&Pooled<T>`, the compiler would overflow here.
#[test]
fn iterating_over_guards_does_not_disturb_inference_elsewhere() {
    fn count<C>(collection: C) -> usize
    where
        for<'a> &'a C: IntoIterator,
    {
        (&collection).into_iter().count()
    }

    assert_eq!(count(vec![1, 2]), 2);
}
