//! The rules for asking whether a reset would change a new field, for the types that cannot say so themselves.

use core::fmt::{self, Debug, Write};
use core::mem::discriminant;

use super::rules::NoRule;
use crate::clear::Clear;
use crate::clear::shape::mix;
use crate::clear::start::{Source, Start};

/// A reset may give a new value each time, such as an id or the time, and then no starting value is lost. So before a
/// value is called wiped, this many resets must agree. They take long enough for a clock of milliseconds to move.
const DEFAULTS_TO_AGREE: usize = 100_000;
/// The same for resets that run more of the user's code, and so may be slow or have effects.
const COSTLY_RESETS_TO_AGREE: usize = 100;

/// Compares `value` with what a reset gives, which is `first` and then each result of `next`.
fn compare<T: PartialEq>(value: &T, first: &T, tries: usize, mut next: impl FnMut() -> T) -> Start {
    Start::kept_if(value == first || (0..tries).any(|_| next() != *first))
}

/// A rule that can tell what a reset would do to a `T`.
pub trait Inspects<T: ?Sized> {
    fn start_of(part: &mut T, source: Source) -> Start;
}

/// Declares each rule with its bound and its answer.
macro_rules! rules {
    ($($(#[$doc:meta])* $rule:ident[$($bounds:tt)*] |$part:pat_param, $source:pat_param| $answer:expr;)*) => {$(
        $(#[$doc])*
        pub struct $rule;

        impl<T: $($bounds)*> Inspects<T> for $rule {
            #[inline]
            fn start_of($part: &mut T, $source: Source) -> Start {
                $answer
            }
        }
    )*};
}

rules! {
    /// Asks the type. If its `Clear` is written by hand, clears a clone and compares.
    AskOrTry[Clear + Clone + PartialEq] |part, source| match part.__start(source) {
        Start::Unknown => {
            let mut cleared = part.clone();
            let mut next = || {
                cleared.clear();
                cleared.clone()
            };
            compare(part, &next(), COSTLY_RESETS_TO_AGREE, next)
        }
        known => known,
    };

    /// Asks the type.
    Ask[Clear + ?Sized] |part, source| part.__start(source);

    /// Compares with the default.
    CompareValue[Default + PartialEq] |part, _| compare(part, &T::default(), DEFAULTS_TO_AGREE, T::default);

    /// Compares with the default as text.
    CompareText[Default + Debug] |part, _| {
        let default = || text_hash(&T::default());
        compare(&text_hash(part), &default(), DEFAULTS_TO_AGREE, default)
    };

    /// Compares with the default's variant. A struct that has neither `PartialEq` nor `Debug` cannot be read at all.
    CompareVariant[Default] |part, _| {
        let default = || discriminant(&T::default());
        compare(&discriminant(part), &default(), DEFAULTS_TO_AGREE, default)
    };
}

/// The derive has rejected the field, or has no way to compare it.
impl<T: ?Sized> Inspects<T> for NoRule {
    #[inline]
    fn start_of(_: &mut T, _: Source) -> Start {
        Start::Kept
    }
}

/// Applies the rule that a probe chose.
#[inline]
pub fn inspect<T: ?Sized, R: Inspects<T>>(_rule: R, field: &mut T, source: Source) -> Start {
    R::start_of(field, source.of_fields())
}

/// Compares a field from a factory with the `kept` prototype's. `again` evaluates it anew.
pub fn compare_with_prototype<T: PartialEq>(field: &T, kept: &T, again: impl Fn() -> T) -> Start {
    compare(field, kept, COSTLY_RESETS_TO_AGREE, again)
}

fn text_hash(value: &dyn Debug) -> usize {
    struct Hash(usize);

    impl Write for Hash {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            self.0 = text.bytes().map(usize::from).fold(self.0, mix);
            Ok(())
        }
    }

    let mut hash = Hash(0);
    // A `Debug` that fails has still written all that it can tell.
    let _ = write!(hash, "{value:?}");
    hash.0
}
