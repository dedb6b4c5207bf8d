//! Every option of `#[pool(...)]`: where it goes and what it takes.

/// What an attribute is attached to.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Type,
    Variant,
    Field,
}

impl Place {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Type => "type",
            Self::Variant => "variant",
            Self::Field => "field",
        }
    }
}

/// What an option means to the later stages.
#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Default,
    Value,
    With,
    Skip,
    Init,
    Capacity,
    MaxCapacity,
    HeapBytes,
    Prototype,
    BeforeClear,
    Clone,
    Crate,
    Bound,
    Name,
    MaxIdle,
    MinIdle,
    /// Any other method of `PoolBuilder`, which the derive only passes on.
    Builder,
}

impl Key {
    /// Whether the option is the method of `PoolBuilder` that has the same name.
    pub fn configures_pool(self) -> bool {
        matches!(
            self,
            Self::Name | Self::MaxIdle | Self::MinIdle | Self::Builder
        )
    }
}

/// What follows an option's name.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Flag,
    /// A `bool`, or nothing for `true`.
    Switch,
    Expression,
    Count,
    Duration,
    Text,
    Function,
    Path,
    Predicates,
}

impl Form {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Flag => "no value",
            Self::Switch => "no value, or a `bool`",
            Self::Expression => "an expression",
            Self::Count => "a `usize`",
            Self::Duration => "a `Duration`",
            Self::Text => "a string",
            Self::Function => "a function or a closure",
            Self::Path => "a path",
            Self::Predicates => "`where` predicates in a string",
        }
    }
}

pub struct Spec {
    pub place: Place,
    pub key: Key,
    pub form: Form,
    /// A correct use, for error messages. It starts with the option's name.
    pub example: &'static str,
}

impl Spec {
    pub fn name(&self) -> &'static str {
        self.example
            .split_once(' ')
            .map_or(self.example, |(name, _)| name)
    }
}

const fn spec(place: Place, key: Key, form: Form, example: &'static str) -> Spec {
    Spec {
        place,
        key,
        form,
        example,
    }
}

#[rustfmt::skip]
pub const OPTIONS: &[Spec] = &[
    spec(Place::Field, Key::Default, Form::Flag, "default"),
    spec(Place::Field, Key::Value, Form::Expression, "value = 10"),
    spec(Place::Field, Key::With, Form::Function, "with = path::to::reset"),
    spec(Place::Field, Key::Skip, Form::Flag, "skip"),
    spec(Place::Field, Key::Init, Form::Expression, "init = Type::new()"),
    spec(Place::Field, Key::Capacity, Form::Count, "capacity = 32"),
    spec(Place::Field, Key::MaxCapacity, Form::Count, "max_capacity = 4096"),
    spec(Place::Field, Key::HeapBytes, Form::Function, "heap_bytes = path::to::measure"),

    spec(Place::Variant, Key::Default, Form::Flag, "default"),

    spec(Place::Type, Key::Prototype, Form::Expression, "prototype = Self::default()"),
    spec(Place::Type, Key::BeforeClear, Form::Function, "before_clear = Self::flush"),
    spec(Place::Type, Key::Clone, Form::Flag, "clone"),
    spec(Place::Type, Key::Bound, Form::Predicates, "bound = \"T: Fresh\""),
    spec(Place::Type, Key::Crate, Form::Path, "crate = path::to::pool_core"),
    spec(Place::Type, Key::Name, Form::Text, "name = \"bullets\""),
    spec(Place::Type, Key::MaxIdle, Form::Count, "max_idle = 1024"),
    spec(Place::Type, Key::MinIdle, Form::Count, "min_idle = 16"),
    spec(Place::Type, Key::Builder, Form::Duration, "idle_timeout = Duration::from_secs(30)"),
    spec(Place::Type, Key::Builder, Form::Count, "max_object_bytes = 65536"),
    spec(Place::Type, Key::Builder, Form::Count, "max_idle_bytes = 1 << 20"),
    spec(Place::Type, Key::Builder, Form::Switch, "auto_trim = false"),
    spec(Place::Type, Key::Builder, Form::Count, "max_expired_per_tick = 256"),
    spec(Place::Type, Key::Builder, Form::Function, "measure = Self::size"),
    spec(Place::Type, Key::Builder, Form::Function, "keep_if = Self::is_healthy"),
    spec(Place::Type, Key::Builder, Form::Function, "validate = Self::is_alive"),
    spec(Place::Type, Key::Builder, Form::Function, "on_acquire = Self::start"),
    spec(Place::Type, Key::Builder, Form::Function, "on_release = Self::stop"),
    spec(Place::Type, Key::Builder, Form::Function, "on_destroy = Self::close"),
];

/// The option called `name` at `place`, or what to tell a user who wrote it there.
pub fn find(name: &str, place: Place) -> Result<&'static Spec, String> {
    let here = || OPTIONS.iter().filter(|spec| spec.place == place);
    if let Some(spec) = here().find(|spec| spec.name() == name) {
        return Ok(spec);
    }
    Err(match OPTIONS.iter().find(|spec| spec.name() == name) {
        Some(_) if name == "default" => {
            "`default` does not go on a type; write `prototype = Self::default()` to use its `Default`, \
             or move it to a field, or to an enum's fresh variant".to_owned()
        }
        Some(spec) => format!(
            "`{name}` does not go on a {}; move it to {}",
            place.noun(),
            if spec.place == Place::Type {
                "the type"
            } else {
                "a field"
            },
        ),
        None if name == "max_live" => {
            "`max_live` is not an attribute, so that `acquire()` on a type never blocks; build a \
             pool of your own with `Pool::builder().max_live(n).build()`"
                .to_owned()
        }
        None => {
            let valid: Vec<_> = here().map(|spec| format!("`{}`", spec.name())).collect();
            format!(
                "unknown option `{name}`; a {} takes {}",
                place.noun(),
                valid.join(", ")
            )
        }
    })
}
