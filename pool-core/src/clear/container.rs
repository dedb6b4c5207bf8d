//! The impls that many containers share. An impl's parameters are passed in brackets.

/// `Clear` by the inherent `clear`, and `Fresh` by `Default`. `$bytes` turns a number of elements into bytes, and
/// `$trim` frees room.
#[cfg(any(feature = "alloc", feature = "arrayvec-0_7"))]
macro_rules! container {
    ([$($parameters:tt)*] $type:ty $(, $element:ty)?) => {
        $crate::clear::container::container!(
            @ [$($parameters)*] $type, Self::clear, |it| it.is_empty()
            $(, $crate::clear::buffer_bytes::<$element>, |it, keep| Self::shrink_to(it, keep.elements::<$element>()))?
        );
    };
    // `remove` can leave marks that hide room from `capacity`. An empty table's `clear` keeps them, and `drain` does not.
    (hash table [$($parameters:tt)*] $type:ty, $entry:ty) => {
        $crate::clear::container::container!(
            @ [$($parameters)*] $type,
            |table: &mut Self| if table.is_empty() { drop(table.drain()) } else { table.clear() },
            |it| it.is_empty(),
            $crate::clear::table_layout::table_bytes::<$entry>,
            // Shrinking needs the bounds that `Capacity` has.
            |_, _| ()
        );
    };
    (@ [$($parameters:tt)*] $type:ty, $clear:expr, $is_clear:expr $(, $bytes:expr, $trim:expr)?) => {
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

                $crate::clear::container::trims!(|it| $bytes(it.len()), $trim);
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
#[cfg(feature = "alloc")]
macro_rules! resizable {
    ($(#[$attribute:meta])* [$($parameters:tt)*] $type:ty, $reserve:ident $(, table of $entry:ty)?) => {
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

            $(
                fn __trim_table(&mut self, keep: $crate::clear::room::Keep) {
                    Self::shrink_to(self, $crate::clear::table_layout::capacity_in::<$entry>(keep.bytes()));
                }
            )?
        }
    };
}

/// `Clear::__used` and `Clear::__trim` for a container with a buffer.
#[cfg(feature = "alloc")]
macro_rules! trims {
    ($used:expr, $trim:expr) => {
        #[inline]
        fn __used(&mut self) -> usize {
            let used: fn(&Self) -> usize = $used;
            used(self)
        }

        fn __trim(&mut self, keep: $crate::clear::room::Keep) {
            let trim: fn(&mut Self, $crate::clear::room::Keep) = $trim;
            trim(self, keep);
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

            fn __trim_table(&mut self, keep: $crate::clear::room::Keep) {
                let $this = self;
                T::__trim_table($content, keep);
            }
        }
    };
}

/// `Clear` and `Fresh` for a type that can keep nothing, and so is replaced by its default.
#[cfg(feature = "alloc")]
macro_rules! replaced {
    ([$($parameters:tt)*] $type:ty, $is_default:expr) => {
        $crate::clear::container::container!(
            @ [$($parameters)*] $type,
            |old: &mut Self| *old = Self::default(),
            $is_default
        );
    };
}

/// `Clear::__start` and `Clear::__is_plain` for a type that a reset wipes whole.
macro_rules! starts_clear_if {
    ($is_clear:expr) => {
        #[inline]
        fn __start(&mut self, _: $crate::clear::start::Source) -> $crate::clear::start::Start {
            let is_clear: fn(&mut Self) -> bool = $is_clear;
            $crate::clear::start::Start::kept_if(is_clear(self))
        }

        fn __is_plain(_: &$crate::clear::room::Asking<'_>) -> bool {
            true
        }
    };
}

/// The hidden methods of `Clear`, for a type that wraps one value. `$content` reaches that value from `&mut self`.
macro_rules! ask_content {
    (|$this:ident| $content:expr $(, locked if $is_locked:expr)? $(, takes $own_bytes:expr)?) => {
        #[inline]
        fn __used(&mut self) -> usize {
            let $this = self;
            $crate::clear::total_bytes([$($own_bytes,)? $crate::clear::Clear::__used($content)])
        }

        fn __trim(&mut self, keep: $crate::clear::room::Keep) {
            let $this = self;
            $(let keep = keep.shared_by(1, $own_bytes);)?
            $crate::clear::Clear::__trim($content, keep);
        }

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

#[cfg(any(feature = "alloc", feature = "arrayvec-0_7"))]
pub(crate) use container;
pub(crate) use {ask_content, starts_clear_if, wrapper};
#[cfg(feature = "alloc")]
pub(crate) use {replaced, resizable, trims};
