//! Slices and arrays, element by element.

use super::room::{Asking, Keep};
use super::shape::Shape;
use super::start::{Source, Start};
use super::{Clear, Fresh, total_bytes};

impl<T: Clear> Clear for [T] {
    #[inline]
    fn clear(&mut self) {
        self.iter_mut().for_each(T::clear);
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        total_bytes(self.iter().map(T::heap_bytes))
    }

    #[inline]
    fn __measure(&mut self) -> usize {
        total_bytes(self.iter_mut().map(T::__measure))
    }

    #[inline]
    fn __used(&mut self) -> usize {
        total_bytes(self.iter_mut().map(T::__used))
    }

    fn __trim(&mut self, keep: Keep) {
        let each = keep.shared_by(self.len(), 0);
        self.iter_mut().for_each(|element| element.__trim(each));
    }

    #[inline]
    fn __start(&mut self, source: Source) -> Start {
        Start::of_parts(self.iter_mut().map(|element| element.__start(source)))
    }

    #[inline]
    fn __shape(&mut self) -> Shape {
        let elements = Shape::of_parts(self.iter_mut().map(T::__shape));
        Shape::of_parts([Shape::of_length(self.len()), elements])
    }
}

impl<T: Clear, const N: usize> Clear for [T; N] {
    #[inline]
    fn clear(&mut self) {
        <[T]>::clear(self);
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        <[T]>::heap_bytes(self)
    }

    #[inline]
    fn __measure(&mut self) -> usize {
        <[T]>::__measure(self)
    }

    #[inline]
    fn __used(&mut self) -> usize {
        <[T]>::__used(self)
    }

    fn __trim(&mut self, keep: Keep) {
        <[T]>::__trim(self, keep);
    }

    fn __is_plain(asking: &Asking<'_>) -> bool {
        T::__is_plain(asking)
    }

    #[inline]
    fn __start(&mut self, source: Source) -> Start {
        <[T]>::__start(self, source)
    }

    #[inline]
    fn __shape(&mut self) -> Shape {
        Shape::of_parts(self.iter_mut().map(T::__shape))
    }
}

impl<T: Fresh, const N: usize> Fresh for [T; N] {
    #[inline]
    fn fresh() -> Self {
        T::__fresh_array()
    }
}
