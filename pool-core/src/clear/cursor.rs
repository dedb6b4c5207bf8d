//! `io::Cursor`.

use std::io::Cursor;

use super::room::{Asking, Keep};
use super::shape::Shape;
use super::start::{Source, Start};
use super::{Capacity, Clear, Fresh};

impl<T: Clear> Clear for Cursor<T> {
    #[inline]
    fn clear(&mut self) {
        self.set_position(0);
        self.get_mut().clear();
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        self.get_ref().heap_bytes()
    }

    #[inline]
    fn __used(&mut self) -> usize {
        self.get_mut().__used()
    }

    fn __trim(&mut self, keep: Keep) {
        self.get_mut().__trim(keep);
    }

    fn __is_plain(asking: &Asking<'_>) -> bool {
        T::__is_plain(asking)
    }

    #[inline]
    fn __start(&mut self, source: Source) -> Start {
        let position = Start::kept_if(self.position() == 0);
        Start::of_parts([position, self.get_mut().__start(source)])
    }

    #[inline]
    fn __shape(&mut self) -> Shape {
        self.get_mut().__shape()
    }
}

impl<T: Fresh> Fresh for Cursor<T> {
    #[inline]
    fn fresh() -> Self {
        Self::new(T::fresh())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Capacity> Capacity for Cursor<T> {
    #[inline]
    fn grow_to(&mut self, capacity: usize) {
        self.get_mut().grow_to(capacity);
    }

    #[inline]
    fn shrink_to(&mut self, capacity: usize) {
        self.get_mut().shrink_to(capacity);
    }

    #[inline]
    fn __knows_its_room(&mut self) -> bool {
        self.get_mut().__knows_its_room()
    }
}
