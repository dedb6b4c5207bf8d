//! The impls that many containers share. An impl's parameters are passed in brackets.

/// `Clear` by the inherent `clear`, and `Fresh` by `Default`. `$bytes` turns the container's capacity into bytes.
macro_rules! container {
    ([$($parameters:tt)*] $type:ty $(, $bytes:expr)?) => {
        $crate::clear::container::container!(@ [$($parameters)*] $type, Self::clear, |it| it.is_empty() $(, $bytes)?);
    };
    // `remove` can leave marks that hide room from `capacity`. An empty table's `clear` keeps them, and `drain` does not.
    (hash table [$($parameters:tt)*] $type:ty, $entry:ty) => {
        $crate::clear::container::container!(
            @ [$($parameters)*] $type,
            |table: &mut Self| if table.is_empty() { drop(table.drain()) } else { table.clear() },
            |it| it.is_empty(),
            $crate::clear::table_layout::table_bytes::<$entry>
        );
    };
    (@ [$($parameters:tt)*] $type:ty, $clear:expr, $is_clear:expr $(, $bytes:expr)?) => {
        impl<$($parameters)*> $crate::clear::Clear for $type {
            #[inline]
            fn clear(&mut self) {
                $clear(self);
            }

            $crate::clear::container::starts_clear_if!($is_clear);

            $(
                #[inline]
                fn heap_bytes(&self) -> usize {
                    $bytes(self.capacity())
                }
            )?
        }

        impl<$($parameters)*> $crate::clear::Fresh for $type
        where
            Self: Default,
        {
            #[inline]
            fn fresh() -> Self {
                Self::default()
            }
        }
    };
}

/// `Capacity` by the inherent `shrink_to`, and by the method `$reserve`.
macro_rules! resizable {
    ($(#[$attribute:meta])* [$($parameters:tt)*] $type:ty, $reserve:ident) => {
        $(#[$attribute])*
        impl<$($parameters)*> $crate::clear::Capacity for $type {
            #[inline]
            fn grow_to(&mut self, capacity: usize) {
                self.$reserve(capacity.saturating_sub(self.len()));
            }

            #[inline]
            fn shrink_to(&mut self, capacity: usize) {
                Self::shrink_to(self, capacity);
            }

            #[inline]
            fn __knows_its_room(&mut self) -> bool {
                true
            }
        }
    };
}

/// `Fresh` and `Capacity` for a type that wraps one value. `$content` reaches that value from `&mut self`.
macro_rules! wrapper {
    ($wrapper:ident, |$this:ident| $content:expr) => {
        impl<T: $crate::clear::Fresh> $crate::clear::Fresh for $wrapper<T> {
            #[inline]
            fn fresh() -> Self {
                Self::new(T::fresh())
            }
        }

        impl<T: $crate::clear::Capacity + ?Sized> $crate::clear::Capacity for $wrapper<T> {
            #[inline]
            fn grow_to(&mut self, capacity: usize) {
                let $this = self;
                T::grow_to($content, capacity);
            }

            #[inline]
            fn shrink_to(&mut self, capacity: usize) {
                let $this = self;
                T::shrink_to($content, capacity);
            }

            #[inline]
            fn __knows_its_room(&mut self) -> bool {
                let $this = self;
                T::__knows_its_room($content)
            }
        }
    };
}

/// `Clear` and `Fresh` for a type that can keep nothing, and so is replaced by its default.
macro_rules! replaced {
    ([$($parameters:tt)*] $type:ty, $is_default:expr) => {
        $crate::clear::container::container!(
            @ [$($parameters)*] $type,
            |old: &mut Self| *old = Self::default(),
            $is_default
        );
    };
}

/// `Clear::__start` for a type that a reset wipes whole.
macro_rules! starts_clear_if {
    ($is_clear:expr) => {
        #[inline]
        fn __start(&mut self, _: $crate::clear::start::Source) -> $crate::clear::start::Start {
            let is_clear: fn(&mut Self) -> bool = $is_clear;
            $crate::clear::start::Start::kept_if(is_clear(self))
        }
    };
}

/// The hidden methods of `Clear`, for a type that wraps one value. `$content` reaches that value from `&mut self`.
macro_rules! ask_content {
    (|$this:ident| $content:expr $(, locked if $is_locked:expr)?) => {
        #[inline]
        fn __start(&mut self, source: $crate::clear::start::Source) -> $crate::clear::start::Start {
            let $this = self;
            $crate::clear::Clear::__start($content, source)
        }

        #[inline]
        fn __shape(&mut self) -> $crate::clear::shape::Shape {
            let $this = self;
            let own = $crate::clear::shape::Shape::locked_if(false $(|| $is_locked)?);
            $crate::clear::shape::Shape::of_parts([own, $crate::clear::Clear::__shape($content)])
        }
    };
}

pub(crate) use {ask_content, starts_clear_if};
pub(super) use {container, replaced, resizable, wrapper};
