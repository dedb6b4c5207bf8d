//! Asks which traits a field's type has.
//!
//! A method call on a [`Probe`] skips each impl whose bounds do not hold and follows `Deref` to the
//! next choice, so the first choice that fits names the rule. All of it happens at compile time.
//! The methods are prefixed so that no trait in the user's scope shares a name with them.

use core::fmt::Debug;
use core::marker::PhantomData;
use core::ops::Deref;

use super::comparing::{
    Ask, AskOrTry, CompareText, CompareValue, CompareVariant, compare_with_prototype,
};
use super::copying::{ByClone, ByRefill};
use super::deep::Deep;
use super::own_default::PassedDefaults;
use super::parts::{Compound, Content};
use super::rules::{ByCapacity, ByDefault, ByTraits, NoCapacity, NoRule, NotFresh};
use crate::clear::refill::Refill;
use crate::clear::start::{Source, Start};
use crate::clear::{Capacity, Clear, Fresh};

/// The first choice.
pub struct Probe<T: ?Sized>(Second<T>);

/// The second choice.
pub struct Second<T: ?Sized>(Third<T>);

/// The third choice.
pub struct Third<T: ?Sized>(Fourth<T>);

/// The fourth choice.
pub struct Fourth<T: ?Sized>(InParts<T>);

/// The fifth choice: an array, tuple, `Box` or `Cell`, whose parts have rules of their own.
pub struct InParts<T: ?Sized>(Sixth<T>);

/// The sixth choice.
pub struct Sixth<T: ?Sized>(Anything<T>);

/// The last choice, which always fits.
pub struct Anything<T: ?Sized>(PhantomData<T>);

macro_rules! next_choice {
    ($($choice:ident => $next:ident),+) => {$(
        impl<T: ?Sized> Deref for $choice<T> {
            type Target = $next<T>;

            #[inline]
            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }
    )+};
}

next_choice!(Probe => Second, Second => Third, Third => Fourth, Fourth => InParts, InParts => Sixth, Sixth => Anything);

macro_rules! answer {
    ($choice:ident where [$($bounds:tt)+]: $question:ident($($parts:ty)?) => $rule:ident) => {
        impl<T: $($bounds)+> $choice<T> {
            #[doc = concat!("Chooses `", stringify!($rule), "`.")]
            #[inline]
            pub fn $question(&self $(, _: $parts)?) -> $rule {
                $rule
            }
        }
    };
}

answer!(Probe where [Fresh]: __pool_create(impl Sized) => ByTraits);
answer!(Second where [Copy + Default]: __pool_create(impl Sized) => ByDefault);
answer!(Third where [Clear + ?Sized]: __pool_create(impl Sized) => NotFresh);
answer!(Anything where [?Sized]: __pool_create(impl Sized) => NoRule);

answer!(Probe where [Clear + ?Sized]: __pool_reset(impl Sized) => ByTraits);
answer!(Second where [Copy + Default]: __pool_reset(impl Sized) => ByDefault);
answer!(Anything where [?Sized]: __pool_reset(impl Sized) => NoRule);

answer!(Probe where [Clear + Clone + PartialEq]: __pool_start(impl Sized) => AskOrTry);
answer!(Second where [Clear + ?Sized]: __pool_start(impl Sized) => Ask);
answer!(Third where [Copy + Default + PartialEq]: __pool_start(impl Sized) => CompareValue);
answer!(Fourth where [Copy + Default + Debug]: __pool_start(impl Sized) => CompareText);
answer!(Sixth where [Copy + Default]: __pool_start(impl Sized) => CompareVariant);
answer!(Anything where [?Sized]: __pool_start(impl Sized) => NoRule);

answer!(Probe where [Clear + ?Sized]: __pool_ask() => Ask);
answer!(Anything where [?Sized]: __pool_ask() => NoRule);

impl<T: Compound> InParts<T> {
    /// Chooses the rule that the derive has made from the way that the type is written.
    #[inline]
    pub fn __pool_create<R>(&self, by_parts: R) -> R {
        by_parts
    }

    /// The same.
    #[inline]
    pub fn __pool_reset<R>(&self, by_parts: R) -> R {
        by_parts
    }

    /// The same.
    #[inline]
    pub fn __pool_start<R>(&self, by_parts: R) -> R {
        by_parts
    }
}

answer!(Probe where [Refill]: __pool_copy() => ByRefill);
answer!(Anything where [?Sized]: __pool_copy() => ByClone);

answer!(Probe where [Refill]: __pool_clone() => ByRefill);
answer!(Second where [Clone]: __pool_clone() => ByClone);
answer!(Anything where [?Sized]: __pool_clone() => NoRule);

answer!(Probe where [Capacity + ?Sized]: __pool_room() => ByCapacity);
answer!(Anything where [?Sized]: __pool_room() => NoCapacity);

impl<T: Clear + Default> Probe<T> {
    /// The type's own `Default` can be checked, so it needs no stand-in.
    #[inline]
    pub fn __pool_or<StandIn: ?Sized>(&self) -> (Self, Source) {
        (Self::NEW, Source::Default)
    }

    /// Panics if a reset would wipe a part of `T::default()`.
    #[inline]
    pub fn __pool_check_default(&self, passed: &PassedDefaults, source: Source) {
        passed.require::<T>(source);
    }
}

impl<T: PartialEq + Clone> Probe<T> {
    /// Compares a field from a factory with the `kept` prototype's.
    #[inline]
    pub fn __pool_compare<P>(
        &self,
        field: &T,
        kept: &T,
        evaluate: fn() -> P,
        find_field: fn(&mut P) -> &mut T,
    ) -> Start {
        compare_with_prototype(field, kept, || find_field(&mut evaluate()).clone())
    }
}

impl<T: Deep> Probe<T> {
    /// A clone of `T` shares nothing.
    #[inline]
    pub fn __pool_is_deep(&self) -> bool {
        true
    }
}

impl<T: ?Sized> Anything<T> {
    /// Generic code cannot see whether the type has a `Default`.
    #[inline]
    pub fn __pool_or<StandIn: ?Sized>(&self) -> (Probe<StandIn>, Source) {
        (Probe::NEW, Source::StandIn)
    }

    /// The type has no `Default` to check.
    #[inline]
    pub fn __pool_check_default(&self, _: &PassedDefaults, _: Source) {}

    /// The type cannot be compared.
    #[inline]
    pub fn __pool_compare<P>(&self, _: &T, _: &T, _: fn() -> P, _: fn(&mut P) -> &mut T) -> Start {
        Start::Kept
    }

    /// A clone of `T` may share something.
    #[inline]
    pub fn __pool_is_deep(&self) -> bool {
        false
    }

    /// The field is not known to be `Deserialize`, so it cannot be readied alone.
    #[inline]
    pub fn __pool_prepare(&self, _: &mut T) -> bool {
        false
    }
}

impl<T: ?Sized> Probe<T> {
    /// The probe for `T`.
    pub const NEW: Self = Self(Second(Third(Fourth(InParts(Sixth(Anything(PhantomData)))))));
}

// Where no method can be called, a constant answers: an inherent one hides a trait's if it applies.

impl<T: Copy + Default> Probe<T> {
    /// `T` is `Copy + Default`.
    pub const __POOL_PLAIN: bool = true;
}

impl<T: Clear + ?Sized> Probe<T> {
    /// `T` is `Clear`.
    pub const __POOL_CLEAR: bool = true;
}

impl<T: Fresh> Probe<T> {
    /// `T` is `Fresh`.
    pub const __POOL_FRESH: bool = true;
}

impl<T: Content<true>> Probe<T> {
    /// `T` is a standard `Box` or `Cell`.
    pub const __POOL_WRAPS: bool = true;
}

impl<T: Send + ?Sized> Probe<T> {
    /// `T` is `Send`.
    pub const __POOL_SEND: bool = true;
}

/// Supplies each constant of a [`Probe`] where the inherent one does not apply.
pub trait Otherwise {
    /// The type is not `Copy + Default`.
    const __POOL_PLAIN: bool = false;
    /// The type is not `Clear`.
    const __POOL_CLEAR: bool = false;
    /// The type is not `Fresh`.
    const __POOL_FRESH: bool = false;
    /// The type is no standard `Box` or `Cell`.
    const __POOL_WRAPS: bool = false;
    /// The type is not `Send`.
    const __POOL_SEND: bool = false;
}

impl<T: ?Sized> Otherwise for Probe<T> {}
