//! The derives of `pool-core`. Depend on that crate, which re-exports them.

mod attributes;
mod bounds;
mod errors;
mod expand;
mod model;
mod parts;
#[cfg(test)]
mod random_input;
mod serde_use;
mod tokens;
mod validate;

use proc_macro::TokenStream;

use errors::Errors;
use model::{Derive, Input};

#[doc = include_str!("reference.md")]
#[proc_macro_derive(Poolable, attributes(pool, default))]
pub fn derive_poolable(item: TokenStream) -> TokenStream {
    run(Derive::Poolable, item.into()).into()
}

/// Implements `Clear`, and `Fresh` if every field can be created.
///
/// Use it for the parts of a pooled type, for types that borrow, are not `Send` or need a factory,
/// and in `no_std` crates. It takes the attributes of [`derive(Poolable)`](derive@Poolable), except
/// those that configure a pool. `derive(Poolable)` includes it, so a type has one or the other.
///
/// # Examples
///
/// A type that borrows is cleared without a pool:
///
/// ```
/// use pool_core::{Clear, Fresh};
///
/// #[derive(Clear)]
/// struct Line<'a> {
///     number: usize,
///     words: Vec<&'a str>,
/// }
///
/// let mut line = Line::fresh();
/// for text in "one two\nthree".lines() {
///     line.clear();
///     line.words.extend(text.split(' '));
/// }
/// assert_eq!(line.words, ["three"]);
/// ```
///
/// A field that cannot be created is no error here, except in an enum with several variants, whose
/// reset may have to create it. The type only lacks `Fresh`, and its pool takes a factory:
///
/// ```
/// use std::sync::mpsc::{self, Sender};
///
/// use pool_core::{Clear, PoolBuilder};
///
/// #[derive(Clear)]
/// struct Job {
///     input: Vec<u8>,
///     #[pool(skip)]
///     results: Sender<usize>,
/// }
///
/// let (results, received) = mpsc::channel();
/// let pool = PoolBuilder::new(move || Job { input: Vec::new(), results: results.clone() }).build();
///
/// let job = pool.acquire();
/// job.results.send(job.input.len()).unwrap();
/// assert_eq!(received.recv(), Ok(0));
/// ```
#[proc_macro_derive(Clear, attributes(pool, default))]
pub fn derive_clear(item: TokenStream) -> TokenStream {
    run(Derive::Clear, item.into()).into()
}

/// Expands even after a mistake, with stubs for the faulty parts: the compiler then checks the
/// other fields in the same run, and no use of the type fails for want of an impl.
fn run(derive: Derive, item: proc_macro2::TokenStream) -> proc_macro2::TokenStream {
    let item = match syn::parse2(tokens::restore_grouping(item)) {
        Ok(item) => item,
        Err(error) => return error.into_compile_error(),
    };
    let mut errors = Errors::default();
    let mut input = Input::read(derive, &item, &mut errors);
    validate::check(&mut input, &mut errors);

    let mut output = errors.into_compile_errors();
    output.extend(expand::impls(&input));
    output
}
