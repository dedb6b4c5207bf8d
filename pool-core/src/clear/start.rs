//! Whether a reset would wipe a value that an object starts with. Not public API.

use core::any::type_name;
use core::fmt;

/// What made the value that is being checked.
#[derive(Clone, Copy, PartialEq)]
pub enum Source {
    /// The `Default` of the derived type itself.
    Default,
    /// The same, with `u8` in place of the type's parameters.
    StandIn,
    /// The `Default` of a derived type that the value is a part of.
    OuterDefault,
    /// The closure that a user gave to a pool.
    Factory,
}

impl Source {
    /// Whether it is [`Factory`](Self::Factory).
    #[inline]
    pub fn is_factory(self) -> bool {
        self == Self::Factory
    }

    /// What made the fields of a value from this source.
    #[inline]
    pub fn of_fields(self) -> Self {
        match self {
            Self::Factory => self,
            _ => Self::OuterDefault,
        }
    }
}

/// What a reset would do to a new value.
#[derive(Clone, Copy)]
#[must_use]
pub enum Start {
    /// It would change nothing, or only what an attribute tells it to change.
    Kept,
    /// The type's `Clear` is written by hand, and does not say.
    Unknown,
    /// It would change the value. `None` until a derived type has said which of its fields that is.
    Wiped(Option<Path>),
}

/// The way to a wiped value: the outermost and the innermost derived type that hold it.
#[derive(Clone, Copy)]
pub struct Path {
    outer: Member,
    inner: Member,
}

#[derive(Clone, Copy, PartialEq)]
enum Member {
    Field {
        owner: &'static str,
        name: &'static str,
    },
    /// The enum `owner` is not in its `fresh` variant.
    Variant {
        owner: &'static str,
        fresh: &'static str,
    },
}

impl Start {
    /// The verdict on a value that has no parts.
    #[inline]
    pub fn kept_if(is_reset: bool) -> Self {
        if is_reset {
            Self::Kept
        } else {
            Self::Wiped(None)
        }
    }

    /// The first part that is wiped, or else whether any is unknown.
    #[inline]
    pub fn of_parts(parts: impl IntoIterator<Item = Self>) -> Self {
        let worse = |so_far, part| match (so_far, part) {
            (Self::Wiped(_), _) | (_, Self::Kept) => so_far,
            _ => part,
        };
        parts.into_iter().fold(Self::Kept, worse)
    }

    /// Notes that the value is the field `name` of an `Owner`.
    #[inline]
    pub fn in_field<Owner: ?Sized>(self, name: &'static str) -> Self {
        self.within(Member::Field {
            owner: type_name::<Owner>(),
            name,
        })
    }

    /// The verdict on an `Enum` that is not in its `fresh` variant.
    pub fn other_variant<Enum>(fresh: &'static str) -> Self {
        Self::Wiped(None).within(Member::Variant {
            owner: type_name::<Enum>(),
            fresh,
        })
    }

    #[inline]
    fn within(self, outer: Member) -> Self {
        // An unknown field has been tried already. Trying its owner too would count the fields that have attributes.
        let Self::Wiped(path) = self else {
            return Self::Kept;
        };
        let inner = path.map_or(outer, |path| path.inner);
        Self::Wiped(Some(Path { outer, inner }))
    }

    /// Panics if a part of a derived type is wiped. Clearing any other type, such as a `Vec`, is what its pool is for.
    #[inline]
    pub fn assert_kept(self, source: Source) {
        if let Self::Wiped(Some(path)) = self {
            complain(path, source);
        }
    }
}

#[cold]
fn complain(Path { outer, inner }: Path, source: Source) -> ! {
    let maker = match source {
        Source::Factory => "the pool's factory",
        _ => "`Default`",
    };
    let cure = match (outer, source) {
        (Member::Variant { .. }, _) => {
            "Put `#[pool(default)]` on the variant that objects should start in, or start them in the marked one"
        }
        (Member::Field { .. }, Source::Factory) => {
            "Mark the field `#[pool(skip)]` to keep it, `#[pool(value = ...)]` to set it at every reset, or \
             `#[pool(with = Clear::clear)]` or `#[pool(default)]` to wipe it on purpose"
        }
        (Member::Field { .. }, _) => {
            "Mark the field `#[pool(value = ...)]` to set it at every reset, or `#[pool(with = Clear::clear)]` or \
             `#[pool(default)]` to wipe it on purpose; or put `#[pool(prototype = Self::default())]` on the struct"
        }
    };
    if inner == outer {
        panic!("a reset would wipe the value that {maker} gives {outer}. {cure}");
    }
    panic!("a reset would wipe the value that {maker} gives {inner}, inside {outer}. {cure}");
}

impl fmt::Display for Member {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field { owner, name } => write!(f, "the field `{name}` of `{owner}`"),
            Self::Variant { owner, fresh } => {
                write!(f, "the enum `{owner}`, whose fresh variant is `{fresh}`")
            }
        }
    }
}
