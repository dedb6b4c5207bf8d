//! Cells. A reset has exclusive access, so it borrows nothing at run time.

use core::cell::{Cell, OnceCell, RefCell, UnsafeCell};

use super::container::{ask_content, starts_clear_if, wrapper};
use super::{Clear, Fresh};

impl<T: Clear + ?Sized> Clear for Cell<T> {
    #[inline]
    fn clear(&mut self) {
        T::clear(self.get_mut());
    }

    #[inline]
    fn __measure(&mut self) -> usize {
        T::__measure(self.get_mut())
    }

    ask_content!(|cell| cell.get_mut());
}

wrapper!(Cell, |cell| cell.get_mut());

impl<T: Clear + ?Sized> Clear for RefCell<T> {
    #[inline]
    fn clear(&mut self) {
        T::clear(self.get_mut());
    }

    #[inline]
    fn heap_bytes(&self) -> usize {
        self.try_borrow()
            .map_or(0, |content| T::heap_bytes(&content))
    }

    #[inline]
    fn __measure(&mut self) -> usize {
        T::__measure(self.get_mut())
    }

    ask_content!(|cell| cell.get_mut(), locked if cell.try_borrow_mut().is_err());
}

wrapper!(RefCell, |cell| cell.get_mut());

impl<T: Clear + ?Sized> Clear for UnsafeCell<T> {
    #[inline]
    fn clear(&mut self) {
        T::clear(self.get_mut());
    }

    #[inline]
    fn __measure(&mut self) -> usize {
        T::__measure(self.get_mut())
    }

    ask_content!(|cell| cell.get_mut());
}

wrapper!(UnsafeCell, |cell| cell.get_mut());

impl<T> Clear for OnceCell<T> {
    #[inline]
    fn clear(&mut self) {
        self.take();
    }

    starts_clear_if!(|cell| cell.get().is_none());
}

impl<T> Fresh for OnceCell<T> {
    #[inline]
    fn fresh() -> Self {
        Self::new()
    }
}
